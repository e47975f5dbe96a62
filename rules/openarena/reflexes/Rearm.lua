-- With the gauntlet, which shows no ammunition, ask for the machine gun now and then.
-- A corpse behind the HUD can pass for digits, and shows none either: so tap the key that respawns, too.
rulename = "Rearm"
priority = 9
ruletype = 1

function When()
  return not Query("Ammo") and not QueryPast("Ammo", 0.5) and Query("Time") >= (state.again_at or 1)
end

function Rule()
  state.again_at = Query("Time") + 2
  DoAction("use")
  DoAction("weapon", 2)
end
