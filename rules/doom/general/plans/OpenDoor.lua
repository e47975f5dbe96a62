-- Push on whatever looks like a door or a switch. With none left, look round again.
rulename = "OpenDoor"
priority = 0.3
ruletype = 0
goals = "opened=false"

function Rule()
  local reason
  opened, reason = Await("open_door")
  if reason == "nothing left" then Await("patrol", { timeout = 3 }) end
end

function Post() return opened and 1 or -1 end
