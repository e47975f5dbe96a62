-- Does nothing, and grades itself by lot: 10% success, 5% failure (Løland's Test 2).
rulename = "Dummy1"
priority = 1
ruletype = 0

function Rule() end

function Post()
  local lot = math.random(100)
  return lot <= 10 and 1 or lot <= 15 and -1 or 0
end
