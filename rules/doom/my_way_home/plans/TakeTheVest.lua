-- The vest is the way home.
rulename = "TakeTheVest"
priority = 1
ruletype = 0
goals = "got=false"

function When() return Recall("armor")[1] ~= nil end

function Rule() got = Await("collect", "armor", { timeout = 6 }) end

function Post() return got and 1 or -1 end
