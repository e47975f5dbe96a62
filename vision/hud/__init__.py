"""Reads numbers, keys and weapons from the HUD."""
