"""Trains the network that names walls and floors by their textures."""
