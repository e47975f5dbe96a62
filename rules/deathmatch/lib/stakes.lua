-- What things are worth here, in points of health; `whole` points make a grade of 1. Then the metres to fight from.
-- Weapons and armour are priced by the fights that they will win.
return {
  armor = 1.3, rounds = 6, weapon = 90, emptied = 0, dealt = 0.8, kill = 30, hunts = 0.8, mapped = 0.1, whole = 110,
  range = function() return 40 end, guns = { 3, 1 },
}
