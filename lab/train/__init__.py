"""Makes the shipped models."""
