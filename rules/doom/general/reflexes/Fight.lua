-- Fight what is near, or is hitting from afar. The rest can wait, and so can what will not die.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

local function reach()
  if Query("Time") < (state.again_at or 0) or Query("OnHarm") then return 2 end
  if (Query("Ammo") or 0) == 0 then return 2.5 end
  return (Query("SinceHurt") < 2 or (Query("Health") or 100) < 50) and 18 or 9
end

local function threatened() return (Query("EnemyDistance") or math.huge) < reach() end

function When() return threatened() end

function Rule()
  local since, kills = Query("Time"), Query("Kills")
  repeat
    won = Await("fight", { keep = 5, range = reach() + 3, timeout = 0.6 })
    if Query("Kills") > kills or Query("SinceHurt") < 0.6 then since, kills = Query("Time"), Query("Kills") end
    if Query("Time") > since + 4 then state.again_at = Query("Time") + 4 end
  until not threatened() or Query("Time") < (state.again_at or 0)
end

function Post() return won and 1 or 0 end
