-- Fight what is near. What is not can wait while a new player runs for a weapon, or if it cannot be hit.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

function When()
  local distance = Query("EnemyDistance") or math.huge
  state.born = state.born or Query("Time")
  local arming = Query("Time") < state.born + 8 and Recall("weapon")[1]
  return distance < ((arming or Query("Time") < (state.again_at or 0)) and 5 or 28) and (Query("Ammo") or 0) > 0
end

function Rule()
  local reason
  won, reason = Await("fight", { keep = 6, weapon = 4, timeout = 6 })
  if reason == "timeout" then state.again_at = Query("Time") + 3 end
end

function Post() return won and 1 or 0 end
