-- Go to the edge of the known floor, until the vest shows.
rulename = "Explore"
priority = 1
ruletype = 0

function When() return not Recall("armor")[1] end

function Rule()
  local _, reason = Await("explore", { timeout = 4 })
  if reason == "nothing left" then Await("patrol", { timeout = 4 }) end
end

function Post() return Query("Mapped") > QueryPast("Mapped") and 1 or 0 end
