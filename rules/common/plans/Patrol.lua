-- Look again where the bot has not looked lately.
rulename = "Patrol"
priority = 1
ruletype = 0

function Rule()
  local stop = Query("Time") + 3
  repeat
    if not Await("patrol", { shoot = "around", timeout = 3 }) then Await("wander", { timeout = 0.3 }) end
  until Query("Time") > stop
end

function Post() return require("ledger").grade() end
