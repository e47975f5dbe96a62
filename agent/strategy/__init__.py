"""Rbot (Benetis 2002): an influence diagram that chooses plans, and a model of the opponent."""
