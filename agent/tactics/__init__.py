"""Other ways to move and aim in a fight: an evolved network (UT²), and the trainer's genome."""
