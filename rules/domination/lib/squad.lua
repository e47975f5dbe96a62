-- What the joint plans share. Whoever proposed the plan chooses for the pair, and says so by a claim;
-- the other fits in. If both chose, each would keep giving way to the other.
local field = require("field")
local squad = {}

local LOYALTY = 4 -- metres in favour of the point already claimed
local claimed = nil

-- A team-mate who can be placed, once all the points are known.
function squad.mate()
  local mate = field.least(Mates(), function(mate) return mate.distance end)
  return mate and #Recall("point") >= 3 and mate or nil
end

local function gap(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

local function same(a, b) return a ~= nil and gap(a, b) < 2 end

local function mates_way(mate, point) return math.min(point.mate_route, 2 * gap(mate, point) + 10) end

local function claim(place)
  claimed = place
  Claim(place)
  return place
end

local function follows(mate) return Role() > 1 and mate.claim ~= nil end

-- Each player gets a different point, in the way that costs the pair least.
local function split(mate, points)
  local function cost(mine)
    local own = field.way(mine) + 15 * mine.ours - (same(claimed, mine) and LOYALTY or 0)
    if follows(mate) then return not same(mate.claim, mine) and own end
    local function theirs(point) return point ~= mine and mates_way(mate, point) + 15 * point.ours end
    return own + theirs(field.least(points, theirs))
  end
  field.take(claim(field.least(points, cost)))
end

-- The nearer player attacks. The other guards a point that is threatened, or else arms, or else backs up the attack.
local function guard_and_attack(mate, target)
  local lead = mates_way(mate, target) - field.way(target) + (same(claimed, target) and LOYALTY or 0)
  local attacks = lead > 0
  if follows(mate) then attacks = not same(mate.claim, target) end
  local post, enemy, pickup = field.own(), Recall("enemy")[1], field.bargain()
  if attacks then
    field.take(claim(target))
  elseif post and post.route < 6 and enemy and enemy.age < 2 and gap(enemy, post) < 12 then
    claim(post)
    field.hold("camp", 0.6)
  elseif pickup then
    Await("collect", claim(pickup), { shoot = "around", timeout = 0.6 })
  else
    claim({ x = Query("X"), y = Query("Y") })
    field.take(target)
  end
end

-- Points change hands every few seconds, so a joint plan follows the count for a while and is then graded.
function squad.play(seconds)
  repeat
    local mate, held, points = squad.mate(), Query("Held") or 0, Recall("point")
    if not mate or held == 3 then return end
    table.sort(points, function(a, b) return a.ours < b.ours end)
    while #points > 3 - held and not field.wanted(points[#points]) do points[#points] = nil end
    if #points > 1 then split(mate, points) else guard_and_attack(mate, points[1]) end
  until Query("Time") - QueryPast("Time") > seconds
end

return squad
