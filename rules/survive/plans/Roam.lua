-- Learn where the supplies are, then keep moving.
rulename = "Roam"
priority = 1
ruletype = 0

function Rule()
  if not Await("explore", { shoot = true, timeout = 4 }) then Await("patrol", { shoot = true, timeout = 4 }) end
end

function Post() return (Query("Health") or 0) >= (QueryPast("Health") or 0) and 1 or -1 end
