-- Does nothing, and grades itself by lot: 5% success, 2% failure (Løland's Test 2).
rulename = "Dummy2"
priority = 1
ruletype = 0

function Rule() end

function Post()
  local lot = math.random(100)
  return lot <= 5 and 1 or lot <= 7 and -1 or 0
end
