"""Where the body is: by the walls, the picture, the floor and the controls."""
