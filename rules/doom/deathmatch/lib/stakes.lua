-- What things are worth here, in points of health; `whole` points make a grade of 1. Then the metres to fight from.
return {
  armor = 0.3, rounds = 3, weapon = 30, dealt = 0.2, kill = 10, mapped = 0.05, whole = 80,
  range = 25,
}
