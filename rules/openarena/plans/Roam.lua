-- Make the rounds of the level until the opponent shows. From a niche with no way out, leap.
rulename = "Roam"
priority = 1
ruletype = 0

function Rule()
  local _, reason = Await("prowl", { timeout = 2.5 })
  state.penned = reason == "nowhere to go" and (state.penned or 0) + 1 or 0
  if state.penned % 4 > 0 then
    Await("wander", { timeout = 0.7 })
  elseif state.penned > 0 then
    Await("scramble", { timeout = 1.5 })
  end
end

function Post() return 0 end
