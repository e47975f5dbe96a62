-- Fight whoever is in view, and follow them round corners.
-- What does not fall in a long burst is out of reach, or no player: leave it for a moment.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

function When()
  local distance, armed = Query("EnemyDistance") or math.huge, (Query("Ammo") or 0) > 0
  return distance < (armed and 45 or 5) and Query("Time") >= (state.again_at or 0)
end

function Rule()
  local reason
  won, reason = Await("fight", { keep = 6, pursue = 3, timeout = 7 })
  if reason == "timeout" and Query("SinceHurt") > 3 then state.again_at = Query("Time") + 1.5 end
end

function Post() return won and 1 or 0 end
