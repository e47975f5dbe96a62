"""OpenArena 0.8.8, unmodified and in real time."""
