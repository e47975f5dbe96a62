-- Fight what is near, or is hitting from afar. The rest can wait, and so can what cannot be hit.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

local function reach()
  if Query("Time") < (state.again_at or 0) or (Query("Ammo") or 0) == 0 then return 2.5 end
  return (Query("SinceHurt") < 2 or (Query("Health") or 100) < 50) and 24 or 12
end

function When() return (Query("EnemyDistance") or math.huge) < reach() end

function Rule()
  local reason
  won, reason = Await("fight", { keep = 6, range = reach() + 4, timeout = 5 })
  if reason == "timeout" then state.again_at = Query("Time") + 3 end
end

function Post() return won and 1 or 0 end
