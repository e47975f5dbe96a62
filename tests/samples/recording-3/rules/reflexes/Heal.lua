-- When hurt, go to the nearest remembered medkit; try the next if it is gone.
rulename = "Heal"
priority = 1
ruletype = 1

function When()
  local health = Query("Health") or 100
  if health > 60 or Query("Enemies") > 0 or Query("SinceHurt") < 1 then return false end
  local kit = Recall("health")[1]
  return kit ~= nil and kit.route < (Query("GoalDistance") and 60 - health or 80 - health) / 3
end

function Rule()
  for _, kit in ipairs(Recall("health")) do
    local _, reason = Await("collect", kit, { shoot = true, timeout = 3 })
    if reason ~= "gone" then return end
  end
end

function Post() return (Query("Health") or 0) > (QueryPast("Health") or 0) and 1 or 0 end
