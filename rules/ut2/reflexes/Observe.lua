-- Watch a player who is yet to be judged and is no threat, from near enough.
local senses = require("senses")
rulename = "Observe"
priority = 6
ruletype = 1

function When() return not state.no_gun and not senses.threatened() and senses.unjudged() ~= nil end

function Rule()
  if state.no_gun == nil then
    senses.draw_judging_gun(senses.JUDGE_BOT, state)
    senses.rearm()
  end
  local player = senses.unjudged()
  if player and player.distance > 12 then
    Await("goto", player, { timeout = 0.4 })
  elseif player then
    Await("face", player, { timeout = 0.2 })
    Await("wait")
  end
end

function Post() return 0 end
