-- One way to fight and one to roam, so that only the fighter that `--combat` names makes a difference.
learning = "loland"
