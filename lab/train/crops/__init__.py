"""Training the network of the cascade's last stage."""
