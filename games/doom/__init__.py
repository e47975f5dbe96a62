"""Doom, through ViZDoom."""
