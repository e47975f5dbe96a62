-- What the plans share: which point or pickup is worth going for, and how to deal with an enemy.
local field = {}

field.ARMED = { shoot = "around" }

-- Metres to a thing, guessed where no route is known yet.
function field.way(thing) return math.min(thing.route, 2 * thing.distance + 10) end

local function least(things, cost)
  local best, lowest = nil, math.huge
  for _, thing in ipairs(things) do
    local price = cost(thing)
    if price and price < lowest then best, lowest = thing, price end
  end
  return best
end
field.least = least

function field.wanted(point) return point.ours < 0.8 end

function field.target()
  return least(Recall("point"), function(p) return field.wanted(p) and field.way(p) / (1 - p.ours) end)
end

function field.own()
  return least(Recall("point"), function(p) return not field.wanted(p) and field.way(p) end)
end

local function nearest(kinds)
  return least(Recall(), function(thing) return kinds[thing.kind] and thing.route < 30 and thing.route end)
end

function field.remedy()
  return nearest({ health = (Query("Health") or 100) < 85, armor = (Query("Armor") or 100) < 75 })
end

function field.arms()
  local slot = Query("Weapon")
  return nearest({ weapon = true, powerup = true, ammo = slot == 4 or (Query("Ammo") or 100) < 30 })
end

-- The metres of detour that each kind of pickup is worth now.
local function worths()
  local health, slot = Query("Health") or 100, Query("Weapon")
  return {
    health = health < 85 and (100 - health) / 8 or 0,
    armor = (Query("Armor") or 100) < 60 and 7 or 0,
    weapon = slot == 3 and 3 or 8,
    powerup = 8,
    ammo = slot == 4 and 20 or (Query("Ammo") or 100) < 30 and 6 or 0,
  }
end

-- The pickup that gives most for the way to it, if one gives enough.
function field.bargain()
  local worth = worths()
  return least(Recall(), function(thing)
    local price = thing.route / (worth[thing.kind] or 0)
    return price < 2 and price
  end)
end

-- A pickup that is worth what it adds to the way to a place.
function field.on_the_way(place)
  local worth = worths()
  return least(Recall(), function(thing)
    local onwards = math.sqrt((thing.x - place.x) ^ 2 + (thing.y - place.y) ^ 2)
    local detour = math.max(thing.route + onwards - place.distance, 0)
    return thing.route < 9 and detour < (worth[thing.kind] or 0) and thing.route
  end)
end

-- Run for a point, by way of any such pickup, and of anyone who is in the way. Returns whether it was taken.
function field.take(point)
  if point.distance > 5 and (Query("EnemyDistance") or math.huge) < 14 then
    Await("fight", { move = "weave", timeout = 1 })
    return false
  end
  local pickup = point.distance > 4 and field.on_the_way(point)
  if pickup then
    Await("collect", pickup, { shoot = "around", timeout = 1.5 })
    return false
  end
  return Await("capture", point, { shoot = "around", timeout = 0.6 })
end

-- An enemy in view, or seen in the last few seconds.
function field.quarry()
  return Seen("enemy")[1] or least(Recall("enemy"), function(e) return e.age < 2 and e.route < 20 and e.age end)
end

-- Hold a point of ours by "camp" or "ambush", with what lies near it picked up first.
function field.hold(how, seconds)
  local post = field.own()
  local pickup = field.on_the_way(post)
  if pickup then
    Await("collect", pickup, { shoot = "around", timeout = seconds })
  elseif Await(how, post, { shoot = "around", timeout = seconds }) then
    Await("fight", { move = "weave", timeout = seconds })
  end
end

return field
