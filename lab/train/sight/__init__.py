"""`train sight`: the network that says what each pixel shows."""
