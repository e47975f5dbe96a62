-- Make for the vest at the far end.
rulename = "Advance"
priority = 1
ruletype = 0

function Rule()
  local vest = Recall("armor")[1]
  if vest then Await("collect", vest, { timeout = 0.3 }) else Await("explore", { beyond = 12, timeout = 0.3 }) end
end

function Post() return 0 end
