-- What is worth fetching always comes before going on.
order = "strict"
