-- Make the rounds of the level until the opponent shows.
rulename = "Roam"
priority = 1
ruletype = 0

function Rule()
  local _, reason = Await("prowl", { timeout = 2.5 })
  if reason == "nowhere to go" then Await("wander", { timeout = 0.7 }) end
end

function Post() return 0 end
