"""Vision for games in true 3D: polygon models, floors above floors, and a view that tilts."""
