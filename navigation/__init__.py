"""Where to go and how: routes over floors and links, frontiers, and following a route."""
