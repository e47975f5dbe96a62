"""Training the network that finds candidates without depth."""
