-- Fetch whatever is most worth the way to it.
rulename = "Resupply"
priority = 20
ruletype = 0
goals = "got=false"

local function wanted()
  local health, ammo = Query("Health") or 100, Query("Ammo") or 0
  local worth = { -- in metres
    health = health < 90 and 50 - health / 2 or 0,
    armor = (Query("Armor") or 0) < 150 and 20 or 0,
    weapon = (ammo < 20 or Query("Weapon") == 2) and 30 or 12,
    powerup = 20,
    ammo = ammo < 50 and 20 or 6,
  }
  local best, most = nil, 0
  for _, thing in ipairs(Recall()) do
    local gain = (worth[thing.kind] or 0) - thing.route
    if gain > most and Query("Time") >= (state[thing.id] or 0) then best, most = thing, gain end
  end
  return best
end

function When() return wanted() ~= nil end

function Rule()
  local thing = wanted()
  got = Await("collect", thing, { timeout = 4 })
  state[thing.id] = Query("Time") + 15 -- what could not be had now is left for a while
end

function Post() return got and 1 or 0 end
