-- Fetch a weapon or a power-up. The HUD shows only what is in hand, so try whether it was the launcher.
rulename = "GetWeapon"
priority = 1
ruletype = 0

local supplies = require("supplies")

local function wanted() return supplies.nearest("powerup", 15) or supplies.nearest("weapon", 40) end

function When() return wanted() end

function Rule()
  local held = Query("Weapon")
  if Await("collect", wanted(), { shoot = "around", timeout = 9 }) and Query("Weapon") == held and held == 1 then
    Await("weapon", 2, { timeout = 0.1 })
    Await("weapon", held)
  end
end

function Post() return require("ledger").grade() end
