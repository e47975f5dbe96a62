-- One measure for plans and ways to fight: what has been won and lost since the rule began, from -1 to 1.
-- The set's lib/stakes.lua prices each thing in points of health.
local stakes = require("stakes")
local ledger = {}

local function change(name) return (Query(name) or 0) - (QueryPast(name) or Query(name) or 0) end

local function weapons(owned)
  local count = 0
  for _ in pairs(owned) do count = count + 1 end
  return count
end

-- Rounds are worth the most when there are few.
local function rounds()
  if Query("Weapon") ~= QueryPast("Weapon") then return 0 end
  return math.sqrt(Query("Ammo") or 0) - math.sqrt(QueryPast("Ammo") or Query("Ammo") or 0)
end

-- With `frail`, so is health. A `missile` on its way is charged to the rule that stood before it.
local function health()
  local now, past = Query("Health"), QueryPast("Health")
  local due = ((Query("Impact") and 1 or 0) - (QueryPast("Impact") and 1 or 0)) * (stakes.missile or 0)
  if not (stakes.frail and now and past) then return change("Health") - due end
  return 20 * (math.sqrt(now) - math.sqrt(past)) - due
end

-- `harm` scales what damage dealt and kills are worth: fights are not what every set is after.
function ledger.grade(harm)
  local gained = weapons(Query("Owned")) - weapons(QueryPast("Owned"))
  local points = health() + change("Armor") * stakes.armor + rounds() * stakes.rounds
    + (change("Dealt") * stakes.dealt + change("Kills") * stakes.kill) * (harm or stakes.hunts)
    + change("Mapped") * stakes.mapped
    + gained * (gained > 0 and stakes.weapon or stakes.emptied or stakes.weapon)
  return math.max(-1, math.min(math.floor(100 * points / stakes.whole + 0.5) / 100, 1))
end

return ledger
