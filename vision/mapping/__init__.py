"""Writes what is observed into the world."""
