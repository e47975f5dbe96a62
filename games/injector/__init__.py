"""Plays an unmodified OpenGL game on Linux: frames out through a preloaded library, keys in through XTest."""
