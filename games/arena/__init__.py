"""The arena: our own deterministic shooter."""
