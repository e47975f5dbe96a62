-- While the goal is still to be found, pick up ammunition and armour that lie close by.
rulename = "Restock"
priority = 1
ruletype = 0
goals = "got=false"

local function wanted()
  local box, vest = Recall("ammo")[1], Recall("armor")[1]
  local ammo = Query("Ammo") or 100
  if box and box.route < (ammo < 15 and 40 or ammo < 50 and 10 or 0) then return box end
  if vest and vest.route < 8 and (Query("Armor") or 100) < 50 then return vest end
end

function When() return Query("GoalDistance") == nil and wanted() ~= nil end

function Rule() got = Await("collect", wanted(), { shoot = true }) end

function Post() return got and 1 or -1 end
