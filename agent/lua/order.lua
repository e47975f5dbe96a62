-- pairs, next and table.sort with one fixed order. Lua's own depend on addresses and the clock.

return function(charge)
  local function less(a, b) return a < b end

  -- A stable merge sort, in Lua so that the hook sees it.
  local function sort(list, before)
    before = before or less
    local size, from, to, width = #list, {}, {}, 1
    for i = 1, size do from[i] = list[i] end
    while width < size do
      for start = 1, size, 2 * width do
        local middle, stop = math.min(start + width, size + 1), math.min(start + 2 * width, size + 1)
        local a, b = start, middle
        for i = start, stop - 1 do
          if a < middle and (b >= stop or not before(from[b], from[a])) then
            to[i], a = from[a], a + 1
          else
            to[i], b = from[b], b + 1
          end
        end
      end
      from, to, width = to, from, 2 * width
    end
    for i = 1, size do list[i] = from[i] end
  end

  -- Keys that are not numbers or strings are ordered by what they hold.
  local function describe(value, depth)
    local kind = type(value)
    if kind == "function" then return kind .. debug.getinfo(value, "S").linedefined end
    if kind == "thread" or (kind == "table" and depth == 0) then return kind end
    if kind ~= "table" then return tostring(value) end
    local parts = {}
    for key, item in next, value do parts[#parts + 1] = describe(key, 0) .. "=" .. describe(item, depth - 1) end
    sort(parts)
    return "{" .. table.concat(parts, ",") .. "}"
  end

  local function keys_of(object)
    local numbers, strings, others, labels = {}, {}, {}, {}
    for key, item in next, object do
      local kind = type(key)
      local group = kind == "number" and numbers or kind == "string" and strings or others
      group[#group + 1] = key
      if group == others then labels[key] = describe(key, 2) .. describe(item, 2) end
    end
    charge(4 * (#numbers + #strings))
    table.sort(numbers)
    table.sort(strings)
    sort(others, function(a, b) return labels[a] < labels[b] end)
    table.move(strings, 1, #strings, #numbers + 1, numbers)
    return table.move(others, 1, #others, #numbers + 1, numbers)
  end

  local function fixed_pairs(object)
    if type(object) ~= "table" then error("pairs needs a table, not " .. type(object), 0) end
    local meta = debug.getmetatable(object)
    if meta and meta.__pairs then return meta.__pairs(object) end
    local keys, at = keys_of(object), 0
    return function()
      repeat at = at + 1 until keys[at] == nil or rawget(object, keys[at]) ~= nil
      if keys[at] ~= nil then return keys[at], rawget(object, keys[at]) end
    end, object, nil
  end

  local FIRST, LAST = {}, {}

  local function covers(after, object)
    for key in next, object do
      if after[key] == nil then return false end
    end
    return true
  end

  -- The key after each key. One that has been cleared since the walk was let go is put back among them.
  local function chain_of(object, cleared)
    local after, previous, all = {}, FIRST, object
    if cleared ~= nil and rawget(object, cleared) == nil then
      all = { [cleared] = true }
      for key, item in next, object do all[key] = item end
    end
    for _, following in ipairs(keys_of(all)) do after[previous], previous = following, following end
    after[previous] = LAST
    return after
  end

  -- For tables being walked, their chains. Two generations, so that old walks are let go.
  local walks, older, started = {}, {}, 0
  local function fixed_next(object, key)
    if type(object) ~= "table" then error("next needs a table, not " .. type(object), 0) end
    local after = walks[object] or older[object]
    if not after or (key == nil and not covers(after, object)) or (key ~= nil and after[key] == nil) then
      after, started = chain_of(object, key), started + 1
      if started % 64 == 0 then walks, older = {}, walks end
    end
    walks[object] = after
    if key == nil then key = FIRST end
    repeat key = after[key] until key == LAST or rawget(object, key) ~= nil
    if key == LAST then return nil end
    return key, rawget(object, key)
  end

  return { sort = sort, pairs = fixed_pairs, next = fixed_next }
end
