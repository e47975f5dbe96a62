-- Fetch whatever the bot is shortest of.
rulename = "Resupply"
priority = 4
ruletype = 0
goals = "got=false"

local function wanted()
  for _, need in ipairs({ { "Ammo", 30, "ammo" }, { "Health", 76, "health" }, { "Armor", 51, "armor" }, { "Ammo", 120, "ammo" } }) do
    local item = (Query(need[1]) or math.huge) < need[2] and Recall(need[3])[1]
    if item and item.route < 40 then return item end
  end
end

function When() return wanted() ~= nil end

function Rule() got = Await("collect", wanted(), { shoot = true }) end

function Post() return got and 1 or -1 end
