-- What things are worth here, in points of health; `whole` points make a grade of 1. Then the metres to fight from.
return {
  armor = 0.7, rounds = 5, weapon = 25, dealt = 1, kill = 50, hunts = 1, mapped = 0.1, whole = 150,
  range = function() return 40 end, guns = { 3, 1 },
}
