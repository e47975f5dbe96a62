-- Keep out of the way, with walls at the back.
rulename = "Hide"
priority = 1
ruletype = 0

function Rule()
  if not state.looked then state.looked = Await("turn", 140) and Await("turn", 140) end
  if not Await("hide", { shoot = "around", timeout = 3 }) then Await("wait", 0.1) end
end

function Post() return require("ledger").grade() end
