"""What is known of a level: floors, walls, links, things and tiles, in submaps. It knows no pixel."""
