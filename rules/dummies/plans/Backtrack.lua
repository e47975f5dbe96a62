-- Walks backwards in the hope of seeing something new. It seldom does, and says so.
rulename = "Backtrack"
priority = 3
ruletype = 0

function Rule()
  DoAction("movebackward", 20)
end

function Post() return Query("Mapped") > QueryPast("Mapped") + 5 and 1 or -1 end
