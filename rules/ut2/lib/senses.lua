-- What several modules ask.
local senses = {}

senses.SHIELD, senses.JUDGE_BOT, senses.JUDGE_HUMAN = 4, 5, 6

-- The nearest thing of a kind within so many metres of route: of those dropped, or of those that were not.
function senses.near(kind, metres, dropped)
  for _, thing in ipairs(Recall(kind)) do
    if thing.route < metres and (thing.species == "dropped") == (dropped or false) then return thing end
  end
end

function senses.threatened() return Query("SinceHurt") < 2 end

-- Those whom the bot has judged wear a halo.
function senses.unjudged()
  if Query("Enemies") == 0 then return nil end
  for _, enemy in ipairs(Seen("enemy")) do
    if enemy.species == "player" then return enemy end
  end
end

-- A slot that the bot lacks is ignored, so it ends up with the best it has.
function senses.rearm()
  if (Query("Weapon") or 1) > senses.SHIELD then
    for _, slot in ipairs({ senses.SHIELD, 1, 3 }) do Await("weapon", slot) end
  end
end

-- Only some games have the judging gun. Finds out by reaching for it.
function senses.draw_judging_gun(slot, state)
  Await("weapon", slot)
  state.no_gun = Query("Weapon") ~= slot
  return not state.no_gun
end

return senses
