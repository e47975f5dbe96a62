-- Between fights, fill up from the side rooms. What could not be had is left alone for a while.
rulename = "Restock"
priority = 3
ruletype = 0
goals = "got=false"

local supplies = require("supplies")

local function wanted() return supplies.nearest("health", 60) or supplies.nearest("armor", 60) end

function When() return Query("Time") >= (state.again_at or 0) and wanted() end

function Rule()
  got = Await("collect", wanted(), { shoot = true, timeout = 6 })
  state.misses = got and 0 or (state.misses or 0) + 1
  if state.misses > 2 then state.misses, state.again_at = 0, Query("Time") + 5 end
end

function Post() return got and 1 or 0 end
