-- Lua's pattern matching with its backtracking done in Lua, where the instruction budget sees it.
-- C only ever matches one anchored item, which takes linear time.

local find, sub, concat = string.find, string.sub, table.concat

local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then return at < #pattern and at + 1 or error("malformed pattern (ends with '%')", 0) end
  if first ~= "[" then return at end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    if at > #pattern then error("malformed pattern (missing ']')", 0) end
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
  until sub(pattern, at, at) == "]"
  return at
end

local function compile(pattern, at)
  local items, open, captures = {}, {}, 0
  while at <= #pattern do
    local one, two, item = sub(pattern, at, at), sub(pattern, at, at + 1), nil
    if two == "()" then
      captures = captures + 1
      item, at = { position = captures }, at + 2
    elseif one == "(" then
      captures = captures + 1
      open[#open + 1] = captures
      item, at = { opens = captures }, at + 1
    elseif one == ")" then
      item, at = { closes = table.remove(open) or error("invalid pattern capture", 0) }, at + 1
    elseif one == "$" and at == #pattern then
      item, at = { once = "^$" }, at + 1
    elseif find(two, "^%%%d") then
      item, at = { again = tonumber(sub(two, 2)) }, at + 2
    elseif two == "%b" or two == "%f" then
      local last = two == "%b" and at + 3 or class_end(pattern, at + 2)
      item, at = { once = "^" .. sub(pattern, at, last) }, last + 1
    else
      local last = class_end(pattern, at)
      local class = sub(pattern, at, last)
      if find(class, "^[*+?$^-]$") then class = "%" .. class end
      local count = find(pattern, "^[*+?-]", last + 1) and sub(pattern, last + 1, last + 1)
      item, at = { once = "^" .. class, count = count }, last + (count and 2 or 1)
    end
    items[#items + 1] = item
  end
  if #open > 0 then error("unfinished capture", 0) end
  return items, captures
end

return function(charge)
  -- Where a match of items[k..] at `at` ends, exclusive; or nil.
  local function match(text, items, k, at, starts, values)
    local item = items[k]
    if not item then return at end
    if item.once then
      if #item.once > 64 then charge(#item.once * (#text - at + 1) // 64) end
      local _, last = find(text, item.once .. (item.count == "?" and "?" or item.count and "*" or ""), at)
      if not item.count then return last and match(text, items, k + 1, last + 1, starts, values) end
      local from, to, step = last + 1, item.count == "+" and at + 1 or at, -1
      if item.count == "-" then from, to, step = to, from, 1 end
      for next_at = from, to, step do
        local stop = match(text, items, k + 1, next_at, starts, values)
        if stop then return stop end
      end
      return nil
    elseif item.again then
      local earlier = values[item.again] or error("invalid capture index in pattern", 0)
      if type(earlier) == "number" or sub(text, at, at + #earlier - 1) ~= earlier then return nil end
      at = at + #earlier
    elseif item.opens then
      starts[item.opens] = at
    else
      values[item.position or item.closes] = item.position and at or sub(text, starts[item.closes], at - 1)
    end
    return match(text, items, k + 1, at, starts, values)
  end

  local function as_text(value)
    return type(value) == "number" and tostring(value) or type(value) == "string" and value
      or error("a string was expected, not " .. type(value), 0)
  end

  -- A function that finds the next match from a position: start, exclusive end, captures.
  local function searcher(text, pattern, may_anchor)
    local anchored = may_anchor and sub(pattern, 1, 1) == "^"
    local items, count = compile(pattern, anchored and 2 or 1)
    return function(from, not_ending_at)
      local starts, values = {}, {}
      for at = from, anchored and math.min(from, #text + 1) or #text + 1 do
        local stop = match(text, items, 1, at, starts, values)
        if stop and stop ~= not_ending_at then
          return at, stop, count > 0 and values or { sub(text, at, stop - 1) }, count
        end
      end
    end, anchored
  end

  local function start_of(text, init)
    init = math.tointeger(tonumber(init or 1)) or error("a position in a string must be a whole number", 0)
    return math.max(init < 0 and #text + init + 1 or init, 1)
  end

  local patterns = {}

  function patterns.find(text, pattern, init, plain)
    text, pattern = as_text(text), as_text(pattern)
    if plain or not find(pattern, "[%^$*+?.([%%-]") then
      charge(#text * #pattern // 64)
      return find(text, pattern, init, true)
    end
    local at, stop, values, count = searcher(text, pattern, true)(start_of(text, init))
    if not at then return nil end
    return at, stop - 1, table.unpack(values, 1, count)
  end

  function patterns.match(text, pattern, init)
    text = as_text(text)
    local at, _, values = searcher(text, as_text(pattern), true)(start_of(text, init))
    if not at then return nil end
    return table.unpack(values)
  end

  function patterns.gmatch(text, pattern, init)
    text = as_text(text)
    local search, from, last = searcher(text, as_text(pattern)), start_of(text, init), nil
    return function()
      local at, stop, values = search(from, last)
      if not at then return nil end
      from, last = stop, stop
      return table.unpack(values)
    end
  end

  function patterns.gsub(text, pattern, with, most)
    text = as_text(text)
    local search, anchored = searcher(text, as_text(pattern), true)
    local pieces, from, last, done = {}, 1, nil, 0
    most = most and (math.tointeger(tonumber(most)) or error("a count of replacements must be a whole number", 0))
    while done < (most or math.huge) and not (anchored and done > 0) do
      local at, stop, values = search(from, last)
      if not at then break end
      local whole, value = sub(text, at, stop - 1), nil
      if type(with) == "table" then
        value = with[values[1]]
      elseif type(with) == "function" then
        value = with(table.unpack(values))
      else
        value = string.gsub(as_text(with), "%%(.?)", function(code)
          return code == "%" and code or code == "0" and whole or values[tonumber(code)]
            or error("invalid use of '%' in replacement string", 0)
        end)
      end
      pieces[#pieces + 1] = sub(text, from, at - 1) .. (value and as_text(value) or whole)
      from, last, done = stop, stop, done + 1
    end
    return concat(pieces) .. sub(text, from), done
  end

  return patterns
end
