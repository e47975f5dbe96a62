"""Training Rbot's diagram and opponent model from games."""
