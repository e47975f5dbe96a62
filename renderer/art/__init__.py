"""Art, all generated from seeds."""
