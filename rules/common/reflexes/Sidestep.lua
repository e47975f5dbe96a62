-- Stand and fire, and step out of the line of each missile. The bout lasts until the last has passed.
rulename = "Sidestep"
priority = 3
ruletype = 1

local bout = require("bout")
local ENOUGH = 0.85

-- Each is bound for where the bot was as it showed. That tells its course sooner than its motion does.
local function missiles()
  local flying, aims = {}, {}
  for _, seen in ipairs(Seen("projectile")) do
    local aim = state.aims[seen.id] or { x = QueryPast("X", 0.1), y = QueryPast("Y", 0.1) }
    aims[seen.id], flying[#flying + 1] = aim, { x = seen.x, y = seen.y, dx = aim.x - seen.x, dy = aim.y - seen.y }
  end
  state.aims = aims
  return flying
end

-- Metres by which all would miss, after a step.
local function clearance(flying, yaw, metres)
  local x, y = Query("X") + metres * math.cos(math.rad(yaw)), Query("Y") + metres * math.sin(math.rad(yaw))
  local least = ENOUGH
  for _, missile in ipairs(flying) do
    local dx, dy = x - missile.x, y - missile.y
    if dx * missile.dx + dy * missile.dy > 0 then
      least = math.min(least, math.abs(dx * missile.dy - dy * missile.dx) / math.sqrt(missile.dx ^ 2 + missile.dy ^ 2))
    end
  end
  return least
end

local function way(enemy)
  local flying = missiles()
  local best, most = { x = Query("X"), y = Query("Y") }, clearance(flying, 0, 0) + 0.05
  if most > ENOUGH - 0.05 then return best end
  for _, side in ipairs({ state.side or 90, -(state.side or 90) }) do
    local yaw = bout.towards(flying[1]) + side
    local clear = clearance(flying, yaw, Room(yaw, 1.2)) + clearance(flying, yaw, 0.2) / 2
    if clear > most + 0.05 then best, most, state.side = yaw - bout.towards(enemy), clear, side end
  end
  return best
end

function When() return bout.armed() end

function Rule()
  local stop, enemy, reason = Query("Time") + bout.seconds, Seen("enemy")[1], nil
  state.aims = state.aims or {}
  repeat
    reason = select(2, Await("fight", enemy, { move = way(enemy), weapon = bout.gun(), timeout = 0.06 }))
    enemy = Seen("enemy")[1] or Seen("projectile")[1]
  until reason ~= "timeout" or not enemy or Query("Time") >= stop
end

function Post() return require("ledger").grade(1) end
