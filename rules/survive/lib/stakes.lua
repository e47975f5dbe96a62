-- What things are worth here, in points of health; `whole` points make a grade of 1. Then the metres to fight from.
-- Supplies are priced low, since a trip for them stirs up monsters that some later rule will meet.
return {
  armor = 0.4, rounds = 3, weapon = 0, dealt = 0.12, kill = 0, hunts = 0, mapped = 0, whole = 70,
  frail = true, missile = 10, range = function() return 20 end, guns = { 3, 1 },
}
