-- The wish to judge grows while a player is in view. One who mostly stands about is taken for a person.
local senses = require("senses")
rulename = "Judge"
priority = 7
ruletype = 1

local WATCH_SECONDS = 2

function When()
  local now, player = Query("Time"), not state.no_gun and senses.unjudged()
  local elapsed = math.min(now - (state.asked_at or now), 0.1)
  state.asked_at = now
  if not player then return false end
  state.watched = (state.watched or 0) + elapsed
  if player.vx ^ 2 + player.vy ^ 2 < 1 then state.still = (state.still or 0) + elapsed end
  return state.watched > WATCH_SECONDS
end

function Rule()
  local human = (state.still or 0) > 0.8 * (state.watched or 0) and math.random() < 0.5
  local slot = human and senses.JUDGE_HUMAN or senses.JUDGE_BOT
  state.watched, state.still = 0, 0
  if senses.draw_judging_gun(slot, state) then
    Await("wait", 0.3)
    Await("fight", senses.unjudged(), { weapon = slot, shots = 1, move = "approach", timeout = 2 })
    Await("wait")
    senses.rearm()
  end
end

function Post() return (Query("Score") or 0) > (QueryPast("Score") or 0) and 1 or 0 end
