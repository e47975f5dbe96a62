-- Weights move as in the thesis: a step up for a success, and a step down for a failure.
learning = "loland"
