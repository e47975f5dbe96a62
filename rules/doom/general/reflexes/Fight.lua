-- Fight what is near, and ignore for a while what cannot be hit.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

function When()
  local distance = Query("EnemyDistance") or math.huge
  return distance < (Query("Time") >= (state.again_at or 0) and 28 or 5) and (Query("Ammo") or 0) > 0
end

function Rule()
  local reason
  won, reason = Await("fight", { keep = 6, timeout = 6 })
  if reason == "timeout" then state.again_at = Query("Time") + 3 end
end

function Post() return won and 1 or 0 end
