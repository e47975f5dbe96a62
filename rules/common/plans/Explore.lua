-- Go where the bot has not been.
rulename = "Explore"
priority = 1
ruletype = 0

function When() return Query("Time") >= (state.again_at or 0) end

function Rule()
  local stop = Query("Time") + 3
  repeat
    local _, reason = Await("explore", { shoot = "around", timeout = 3 })
    if reason == "nothing left" then state.again_at = Query("Time") + 15 end
  until reason == "nothing left" or Query("Time") > stop
end

function Post() return require("ledger").grade() end
