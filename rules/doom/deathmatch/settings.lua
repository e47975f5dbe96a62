-- What is worth fetching always comes before going on. The way to fight is learned.
order = "strict"
learning = "evidence"
