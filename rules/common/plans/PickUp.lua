-- Fetch what is worth the walk. What could not be had is left alone for a while.
rulename = "PickUp"
priority = 5
ruletype = 0
goals = "got=false"

local function spot(thing) return thing.kind .. math.floor(thing.x) .. "," .. math.floor(thing.y) end

-- Metres of walking that each is worth.
local function worth(thing, health, shots)
  if thing.kind == "health" then
    return thing.species == "vial" and (health < 50 and 4 or 0) or health < 40 and 60 or (85 - health) / 2
  elseif thing.kind == "armor" then
    return (50 - (Query("Armor") or 100)) / 10
  elseif thing.kind == "weapon" and not (Query("Weapons")[3] and Query("Weapons")[4]) then
    return Query("Weapons")[3] and (shots < 8 and 50 or 14) or 35
  elseif thing.kind == "powerup" then
    return 10
  end
  return shots < 8 and 50 or shots < 20 and 14 or shots < 45 and 6 or 0
end

local function wanted()
  local rounds, best = Query("Rounds"), nil
  local shots = (rounds.bullets or 50) / 6 + (Query("Weapons")[3] and rounds.shells or 0)
  for _, kind in ipairs({ "weapon", "health", "armor", "ammo", "powerup" }) do
    for _, thing in ipairs(Recall(kind)) do
      if thing.route > (best and best.route or 60) then break end
      local due = Query("Time") >= (state[spot(thing)] or 0) and not thing.on_harm
      if due and thing.route < worth(thing, Query("Health") or 100, shots) then best = thing end
    end
  end
  return best
end

function When()
  if Query("Time") >= (state.look_at or 0) then state.thing, state.look_at = wanted(), Query("Time") + 0.3 end
  return state.thing ~= nil or state.busy
end

function Rule()
  local thing = state.thing
  if not thing then state.busy = false return end
  state[spot(thing)], state.thing, state.busy = Query("Time") + 45, nil, true
  got = Await("collect", thing, { shoot = true, timeout = 1.5 + thing.route / 5 })
  state.busy, state.thing, state.look_at = false, nil, 0
end

function Post() return got and 1 or 0 end
