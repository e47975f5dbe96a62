-- Go to where the enemy last was.
rulename = "Hunt"
priority = 1
ruletype = 0

function When()
  local enemy = Recall("enemy")[1]
  return enemy and enemy.distance > 2 and Query("Ammo") ~= 0 and Query("Time") >= (state.again_at or 0)
end

function Rule()
  Await("goto", Recall("enemy")[1], { within = 1.5, shoot = "around", timeout = 4 })
  if Query("Enemies") == 0 then Await("search", "enemy", { timeout = 1.2 }) end
  state.again_at = Query("Time") + 1
end

function Post() return require("ledger").grade() end
