"""Brings bots and games together."""
