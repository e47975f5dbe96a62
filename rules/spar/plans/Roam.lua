-- Learn the level, then keep moving through it.
rulename = "Roam"
priority = 1
ruletype = 0

function Rule()
  local options = { shoot = "around", timeout = 3 }
  local _, reason = Await("explore", options)
  if reason == "nothing left" then Await("patrol", options) end
end

function Post() return 0 end
