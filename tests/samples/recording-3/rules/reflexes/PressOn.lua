-- Go on with the search, firing in passing.
rulename = "PressOn"
priority = 3
ruletype = 1

function When() return require("threat")(false) and not Query("GoalDistance") end

function Rule() DoAction("explore", { shoot = "around", timeout = 1.5 }) end

function Post() return require("progress").grade() end
