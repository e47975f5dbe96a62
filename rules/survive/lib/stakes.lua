-- What things are worth here, in points of health; `whole` points make a grade of 1. Then the metres to fight from.
return {
  armor = 0.7, rounds = 8, weapon = 5, dealt = 0.15, kill = 0, hunts = 0, mapped = 0.03, whole = 70,
  range = function() return 20 end, guns = { 3, 1 },
}
