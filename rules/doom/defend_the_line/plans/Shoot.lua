-- Imps hurt from afar, so they come first, unless a demon is about to bite.
rulename = "Shoot"
priority = 1
ruletype = 0
goals = "hit=false"

local function worst()
  local best, least = nil, math.huge
  for _, enemy in ipairs(Seen("enemy")) do
    local cost = math.abs(enemy.bearing) / 10 + (enemy.species == "imp" and 0.2 * enemy.distance + 3 or enemy.distance < 3.5 and enemy.distance or 12 + enemy.distance)
    if cost < least then best, least = enemy, cost end
  end
  return best
end

function When() return Query("Enemies") > 0 end

function Rule() hit = Await("fight", worst(), { shots = 1, timeout = 1 }) end

function Post() return hit and 1 or 0 end
