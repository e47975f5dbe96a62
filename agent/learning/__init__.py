"""What lasts from episode to episode: weights, brains and traces."""
