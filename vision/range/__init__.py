"""How far away each pixel is, and how sure that is."""
