-- Stand and fight, unless the goal is known and the bot is fit enough to run for it. Leave what it cannot hit.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

function When()
  local distance = Query("EnemyDistance")
  if not distance or Query("Ammo") == 0 then return false end
  local rise = 0.6 + distance * math.tan(math.rad(Seen("enemy")[1].elevation))
  if Query("Time") < (state.again_at or 0) or math.abs(rise) > 1 then return distance < 4 end
  if Query("GoalDistance") then return distance < 8 and (Query("Health") or 100) < 50 end
  return distance < ((Query("Ammo") or 100) < 25 and 8 or 16)
end

function Rule()
  local reason
  won, reason = Await("fight", { timeout = 6 })
  if reason == "timeout" then state.again_at = Query("Time") + 6 end
end

function Post() return won and 1 or 0 end
