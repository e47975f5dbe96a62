"""Playing episodes, recording them, and playing them again."""
