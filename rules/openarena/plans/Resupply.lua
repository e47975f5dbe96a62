-- Fetch whatever is most worth the way to it. What a pickup gave is remembered, since many look alike.
rulename = "Resupply"
priority = 50
ruletype = 0
goals = "got=false"

local function notes(thing)
  local key = string.format("%s %.0f %.0f", thing.kind, thing.x // 2, thing.y // 2)
  state[key] = state[key] or {}
  return state[key]
end

-- In metres.
local function worth(thing, known)
  local health, armor, ammo = Query("Health") or 100, Query("Armor") or 0, Query("Ammo") or 0
  if thing.kind == "health" then return health < 90 and math.min(known.gain or 25, 100 - health) + 4 or 3 end
  if thing.kind == "armor" then return math.min(known.gain or 25, 150 - armor, 45) * 0.8 end
  if thing.kind == "ammo" then return ammo < 30 and 10 or 3 end
  if thing.kind == "powerup" then return 25 end
  return Query("Weapon") == 2 and 40 or 15
end

local function wanted()
  local best, most, time = nil, 0, Query("Time")
  for _, thing in ipairs(Recall()) do
    local kind = thing.kind
    if thing.route < 45 and not thing.on_harm and (kind == "health" or kind == "armor" or kind == "ammo"
        or kind == "weapon" or kind == "powerup") then
      local known = notes(thing)
      local gain = time >= (known.again_at or 0) and worth(thing, known) - thing.route or 0
      if gain > most then best, most = thing, gain end
    end
  end
  return best
end

function When() return wanted() ~= nil end

function Rule()
  local thing = wanted()
  if not thing then return end
  local known, gauge = notes(thing), ({ health = "Health", armor = "Armor" })[thing.kind]
  local reason
  got, reason = Await("collect", thing, { timeout = 2 + thing.route / 5 })
  known.misses = got and 0 or (known.misses or 0) + 1
  known.again_at = Query("Time") + (reason == "gone" and 8 or 20) * math.max(known.misses, 1)
  if got and gauge then known.gain = math.max((Query(gauge) or 0) - (QueryPast(gauge, 0.3) or 0), 5) end
  if got and thing.kind == "weapon" then known.again_at = known.again_at + 25 end
end

function Post() return got and 1 or 0 end
