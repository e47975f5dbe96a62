-- Back away, firing. The better aim wins from afar.
rulename = "KeepRange"
priority = 3
ruletype = 1

local bout = require("bout")

function When() return bout.armed() end

-- Back, by the way with most room.
local function away(enemy)
  local towards, best, most = bout.towards(enemy), 180, -math.huge
  for way = 90, 270, 22.5 do
    local room = Room(towards + way, 4) - math.abs(way - 180) / 60 - math.abs(way - (state.way or way)) / 120
    if room > most then best, most = way, room end
  end
  state.way = best
  return best
end

function Rule()
  bout.run(function(enemy) return enemy.distance < 10 and away(enemy) or bout.zigzag(enemy, 90) end)
end

function Post() return require("ledger").grade(1) end
