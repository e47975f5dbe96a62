"""Finds things, doors and the like in a frame, and follows them."""
