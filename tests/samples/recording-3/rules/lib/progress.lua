-- One measure for the search: new wall seen and enemies felled, less health lost, from -1 to 1.
local progress = {}

local function change(name) return Query(name) - QueryPast(name) end

function progress.grade(extra)
  local points = change("Mapped") / 15 + change("Kills") / 3 - change("Taken") / 25 + (extra or 0)
  return math.max(-1, math.min(math.floor(100 * points + 0.5) / 100, 1))
end

return progress
