"""The built-in players. They read the true state, and have the same controls as anyone."""
