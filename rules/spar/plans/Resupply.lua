-- Fetch whatever is most worth the way to it.
rulename = "Resupply"
priority = 5
ruletype = 0
goals = "got=false"

local function wanted()
  local health, slot = Query("Health") or 100, Query("Weapon")
  local worth = { -- in metres
    health = health < 85 and 110 - health or 0,
    armor = (Query("Armor") or 100) < 70 and 30 or 0,
    weapon = slot == 3 and 10 or 25,
    powerup = 15,
    ammo = (slot == 4 or (Query("Ammo") or 100) < 25) and 40 or 3,
  }
  local best, most = nil, 0
  for _, thing in ipairs(Recall()) do
    local gain = (worth[thing.kind] or 0) - thing.route
    if gain > most then best, most = thing, gain end
  end
  return best
end

function When() return wanted() ~= nil end

function Rule() got = Await("collect", wanted(), { shoot = "around", timeout = 3 }) end

function Post() return got and 1 or 0 end
