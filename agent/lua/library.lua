-- A rule's globals: the allowed part of Lua's library. Whatever could loop unseen inside C, or
-- differ from process to process, is replaced.

local make_patterns, make_order = ...

local function pick(source, names)
  local chosen = {}
  for name in string.gmatch(names, "%S+") do chosen[name] = source[name] end
  return chosen
end

return function(guard)
  local charge, passed = guard.charge, guard.passed
  local env = pick(_G, "assert error ipairs rawequal rawget rawlen rawset select tonumber type _VERSION")
  local order = make_order(charge)
  env._G, env.state, env.next, env.pairs = env, {}, order.next, order.pairs

  function env.pcall(...) return passed(pcall(...)) end

  -- The real xpcall would run its handler while the hook is off.
  function env.xpcall(body, handler, ...)
    local results = table.pack(passed(pcall(body, ...)))
    if results[1] then return table.unpack(results, 1, results.n) end
    return false, (select(2, passed(pcall(handler, results[2]))))
  end

  -- Objects get a copy of their metatable, so that no finaliser, closer or weak mode can be slipped in later.
  local refused = { __gc = true, __close = true, __mode = true }
  function env.setmetatable(object, meta)
    if type(object) ~= "table" then error("setmetatable needs a table", 0) end
    local copy = nil
    if meta ~= nil then
      copy = { __metatable = meta }
      for key, value in next, meta do
        if refused[key] then error("metatables with " .. key .. " are not allowed in rules", 0) end
        if type(key) == "string" and string.sub(key, 1, 2) == "__" then copy[key] = value end
      end
    end
    return debug.setmetatable(object, copy)
  end

  function env.getmetatable(object) return type(object) == "table" and getmetatable(object) or nil end

  -- No addresses.
  function env.tostring(value)
    local kind, meta = type(value), debug.getmetatable(value)
    if (kind == "table" and not (meta and meta.__tostring)) or kind == "function" or kind == "thread" then
      return kind
    end
    return tostring(value)
  end

  -- The host's own threads are never handed out. One that has finished stands for them.
  local main = coroutine.create(function() end)
  coroutine.resume(main)
  env.coroutine = {}
  function env.coroutine.status(thread)
    return thread == main and (guard.in_coroutine() and "normal" or "running") or coroutine.status(thread)
  end
  function env.coroutine.running()
    if guard.in_coroutine() then return coroutine.running() end
    return main, true
  end
  function env.coroutine.isyieldable(thread)
    return (thread or env.coroutine.running()) ~= main and coroutine.isyieldable(thread or coroutine.running())
  end
  function env.coroutine.close(thread)
    if thread == main then error("cannot close a running coroutine", 0) end
    return passed(coroutine.close(thread))
  end
  env.coroutine.create, env.coroutine.yield = guard.thread, guard.yield
  function env.coroutine.resume(...) return passed(coroutine.resume(...)) end
  function env.coroutine.wrap(body)
    local thread = guard.thread(body)
    return function(...) return select(2, assert(passed(coroutine.resume(thread, ...)))) end
  end

  env.os = { clock = function() return guard.ask("Query", "Time") end }
  function env.os.time() return math.floor(guard.ask("Query", "Time")) end

  env.math = pick(math, [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger
                          modf pi rad sin sqrt tan tointeger type ult]])
  env.math.atan2, env.math.mod = math.atan, math.fmod
  function env.math.pow(base, power) return base ^ power end
  function env.math.log10(x) return math.log(x, 10) end
  function env.math.randomseed() end
  function env.math.random(low, high)
    if high then return math.random(math.floor(low), math.floor(high)) end
    return low and math.random(math.floor(low)) or math.random()
  end

  local function span(first, last) charge(math.max((last + 0.0) - first, 0)) end
  local function length(list) return math.tointeger(#list) or error("a length must be an integer", 0) end

  env.table = pick(table, "pack unpack")
  env.unpack, env.table.getn, env.table.sort = table.unpack, length, order.sort
  function env.table.move(source, first, last, to, target)
    span(first, last)
    return table.move(source, first, last, to, target or source)
  end
  function env.table.concat(list, separator, first, last)
    first, last = first or 1, last or length(list)
    span(first, last)
    return table.concat(list, separator, first, last)
  end
  function env.table.insert(list, ...)
    local size, at, value = length(list), ...
    if select("#", ...) == 1 then at, value = size + 1, at end
    if math.type(at) == nil or at < 1 or at > size + 1 then error("table.insert: position out of bounds", 0) end
    env.table.move(list, at, size, at + 1)
    list[at] = value
  end
  function env.table.remove(list, at)
    local size = length(list)
    at = at or size
    if at ~= size and (at < 1 or at > size + 1) then error("table.remove: position out of bounds", 0) end
    local value = list[at]
    env.table.move(list, at + 1, size, at)
    list[math.max(at, size)] = nil
    return value
  end

  local text = make_patterns(charge)
  for name, native in next, pick(string, "byte char len lower pack packsize reverse sub unpack upper") do text[name] = native end
  function text.rep(piece, count, separator)
    span(0, count / 16)
    return string.rep(piece, count, separator)
  end
  function text.format(form, ...)
    if string.find(string.gsub(form, "%%%%", ""), "%%[-%d]*p") then error("string.format: %p is not allowed", 0) end
    local values = table.pack(...)
    for i = 1, values.n do
      local kind = type(values[i])
      if kind == "table" or kind == "function" or kind == "thread" then values[i] = env.tostring(values[i]) end
    end
    return string.format(form, table.unpack(values, 1, values.n))
  end
  env.string, getmetatable("").__index = text, text
  env.utf8 = pick(utf8, "char charpattern codepoint codes len offset")
  return env
end
