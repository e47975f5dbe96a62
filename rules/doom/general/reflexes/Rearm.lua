-- No ammunition shows: the hand holds a fist, a saw or an empty gun. Ask for each gun in turn, the best last.
rulename = "Rearm"
priority = 5
ruletype = 1

function When() return (Query("Ammo") or 0) == 0 and Query("Time") >= (state.again_at or 1) end

function Rule()
  state.again_at = Query("Time") + 4
  for _, slot in ipairs({ 2, 3, 4, 6 }) do DoAction("weapon", slot) end
end
