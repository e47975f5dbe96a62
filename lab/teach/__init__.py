"""`teach`: a game's profile from its pictures alone."""
