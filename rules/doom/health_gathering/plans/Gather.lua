-- Fetch the medkit that is soonest reached, turning included.
rulename = "Gather"
priority = 5
ruletype = 0
goals = "got=false"

local function soonest()
  local best, least = nil, 60
  for _, kit in ipairs(Recall("health")) do
    local cost = math.min(kit.route, kit.age < 0.2 and 1.2 * kit.distance or math.huge) + math.abs(kit.bearing) / 14
    if kit.species == "medkit" and cost < least then best, least = kit, cost end
  end
  return best
end

function When() return soonest() ~= nil end

function Rule() got = Await("collect", soonest(), { timeout = 0.5 }) end

function Post() return got and 1 or 0 end
