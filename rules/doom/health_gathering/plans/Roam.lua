-- Look for more.
rulename = "Roam"
priority = 0.2
ruletype = 0

function Rule()
  if not Await("explore", { timeout = 0.5 }) and Query("Time") == QueryPast("Time") then Await("patrol", { timeout = 0.5 }) end
end

function Post() return 0 end
