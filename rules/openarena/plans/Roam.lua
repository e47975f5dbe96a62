-- Keep moving through the level, new ground first, until the opponent shows.
rulename = "Roam"
priority = 1
ruletype = 0

function Rule()
  local ok, reason = Await("explore", { beyond = 5, timeout = 3 })
  if reason == "nothing left" and Query("Time") >= (state.descend_at or 0) then
    state.descend_at = Query("Time") + 15
    ok, reason = Await("descend", { timeout = 5 })
  end
  if reason == "nothing left" then ok, reason = Await("patrol", { timeout = 3 }) end
  if not ok and reason ~= "timeout" then Await("wander", { timeout = 0.7 }) end
end

function Post() return 0 end
