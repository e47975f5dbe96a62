-- Wait in a sheltered spot for whoever comes by, and have the first shot.
rulename = "Ambush"
priority = 1
ruletype = 0

function When() return Query("Ammo") ~= 0 end

function Rule()
  local ahead = math.min(Room(Query("Yaw"), 6), 5)
  local yaw = math.rad(Query("Yaw"))
  local place = { x = Query("X") + ahead * math.cos(yaw), y = Query("Y") + ahead * math.sin(yaw) }
  if not Await("ambush", place, { shoot = "around", timeout = 4 }) then Await("wait", 0.2) end
end

function Post() return require("ledger").grade() end
