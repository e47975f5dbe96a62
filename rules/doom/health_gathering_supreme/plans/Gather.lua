-- Fetch the medkit that is soonest reached, turning included. The vials are poison.
rulename = "Gather"
priority = 5
ruletype = 0
goals = "got=false"

local function tainted(kit, things)
  for _, other in ipairs(things) do
    if other.species == "vial" and (other.x - kit.x) ^ 2 + (other.y - kit.y) ^ 2 < 1.8 ^ 2 then return true end
  end
end

local function soonest()
  local best, least, things = nil, 60, Recall("health")
  for _, kit in ipairs(things) do
    local cost = math.min(kit.route, kit.age < 0.2 and 1.2 * kit.distance or math.huge) + math.abs(kit.bearing) / 14
    if kit.species == "medkit" and cost < least and not tainted(kit, things) then best, least = kit, cost end
  end
  return best
end

function When() return soonest() ~= nil end

function Rule() got = Await("collect", soonest(), { timeout = 0.5, avoid = "vial" }) end

function Post() return got and 1 or 0 end
