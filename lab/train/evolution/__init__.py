"""Evolving combat networks and the trainer's ladder."""
