-- Looks aside and back in the hope of seeing something new. It seldom does, and says so.
rulename = "Pirouette"
priority = 3
ruletype = 0

function Rule()
  DoAction("turn", 40)
  DoAction("turn", -40)
  DoAction("wait", 0.5)
end

function Post() return Query("Mapped") > QueryPast("Mapped") + 5 and 1 or -1 end
