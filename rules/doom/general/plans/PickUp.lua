-- Fetch the nearest thing that is worth the walk. What could not be had is left alone.
rulename = "PickUp"
priority = 5
ruletype = 0
goals = "got=false"

local function spot(thing) return thing.kind .. math.floor(thing.x) .. "," .. math.floor(thing.y) end

local function wanted()
  local worth = {
    key = 80,
    weapon = 30,
    health = (90 - (Query("Health") or 100)) / 2,
    armor = (100 - (Query("Armor") or 100)) / 8,
    ammo = (Query("Ammo") or 0) < 15 and 40 or 8,
  }
  for _, thing in ipairs(Recall()) do
    if thing.route < (worth[thing.kind] or 0) and Query("Time") >= (state[spot(thing)] or 0) then return thing end
  end
end

function When() return wanted() ~= nil end

function Rule()
  local thing = wanted()
  state[spot(thing)] = Query("Time") + 45
  got = Await("collect", thing, { timeout = 2 + thing.route / 3 })
end

function Post() return got and 1 or 0 end
