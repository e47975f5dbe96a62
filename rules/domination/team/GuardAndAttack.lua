-- With one point to take, the nearer player attacks it, and the other guards, once it is fully armed.
local field, squad = require("field"), require("squad")
rulename = "GuardAndAttack"
priority = 2
ruletype = 0

local function suits() return Query("Held") == 2 end

function When() return suits() and squad.mate() ~= nil end

function Rule()
  squad.play(suits, function(mate)
    local target, post = field.least(Recall("point"), function(point) return point.ours end), field.own()
    local pickup = field.bargain()
    if squad.nearer(mate, target) or not post then
      Claim(target)
      field.take(target)
    elseif pickup then
      Claim(pickup)
      Await("collect", pickup, { shoot = "around", timeout = 0.8 })
    else
      Claim(post)
      field.hold("camp", 0.8)
    end
  end)
end

function Post()
  local held = Query("Held") or 0
  return held > 2 and 1 or held < 2 and -1 or 0
end
