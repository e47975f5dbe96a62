-- Whether an enemy calls for an answer. With the goal known, only when the bot is hurt; and not one that it cannot hit.
return function(resting)
  local distance = Query("EnemyDistance")
  if not distance or Query("Ammo") == 0 then return false end
  local rise = 0.6 + distance * math.tan(math.rad(Seen("enemy")[1].elevation))
  if resting or math.abs(rise) > 1 then return distance < 4 end
  if Query("GoalDistance") then return distance < 8 and (Query("Health") or 100) < 50 end
  return distance < ((Query("Ammo") or 100) < 25 and 8 or 16)
end
