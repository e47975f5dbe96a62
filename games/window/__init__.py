"""Any offline game, through its window alone."""
