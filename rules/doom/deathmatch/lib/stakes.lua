-- What things are worth here, in points of health; `whole` points make a grade of 1. Then the metres to fight from.
return {
  armor = 0.5, rounds = 1, weapon = 40, dealt = 0.15, kill = 8, hunts = 1, mapped = 0, whole = 70,
  frail = true, missile = 15, errand = 5, range = function() return 25 end,
}
