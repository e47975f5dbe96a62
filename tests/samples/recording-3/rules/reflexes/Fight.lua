-- Stop and fight, circling. Leave for a while what will not fall.
rulename = "Fight"
priority = 3
ruletype = 1

function When() return require("threat")(Query("Time") < (state.again_at or 0)) end

function Rule()
  local _, reason = Await("fight", { timeout = 6 })
  if reason == "timeout" then state.again_at = Query("Time") + 6 end
end

function Post() return require("progress").grade() end
