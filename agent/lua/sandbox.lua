-- Runs one rule file under budgets. The host calls only the functions returned at the bottom,
-- and only plain values cross in either direction.

local bridge, thread_time, api_names, limits, make_library = ...

local create, resume, status, yield, running =
  coroutine.create, coroutine.resume, coroutine.status, coroutine.yield, coroutine.running
local sethook, getinfo, clock = debug.sethook, debug.getinfo, os.clock
local sub = string.sub -- the methods of strings are the rule's to change
local STRIDE = 40 -- instructions between checks; one instruction on a huge string can take milliseconds
local UNTIMED, SMALL = 1000, 512 -- so many instructions are quick, while the rule holds under so many kilobytes
local TOO_LONG = "ran too long: over its budget of " .. limits.instructions .. " instructions or "
  .. limits.seconds .. " s in one tick"
local TOO_BIG = "out of memory: over its budget of " .. limits.kilobytes // 1024 .. " MB"

local left, deadline, look_at, excused, blown, current = 0, 0, 0, false, nil, nil
local guard = {}

local function blow(cause)
  blown = blown or cause
  error(blown, 0)
end

local function hook()
  left = left - STRIDE
  if blown or left < 0 then blow(TOO_LONG) end
  if not deadline then
    if left > limits.instructions - UNTIMED and collectgarbage("count") < SMALL then return end
    deadline, look_at = thread_time() + limits.seconds, clock() + limits.seconds
  end
  if clock() < look_at then return end -- this clock is the cheaper, but counts the time of all threads
  -- The host may stop to collect its garbage, and one pause of any length is not held against the rule.
  if not excused and thread_time() > deadline then excused, deadline = true, thread_time() + 0.15 end
  if thread_time() > deadline then blow(TOO_LONG) end
  look_at = clock() + deadline - thread_time()
end

-- For work done in C, which the hook cannot see.
function guard.charge(instructions)
  left = left - instructions
  if left < 0 then blow(TOO_LONG) end
end

-- Wraps whatever catches errors, so that nothing outlives a blown budget.
function guard.passed(...)
  if blown then error(blown, 0) end
  return ...
end

function guard.thread(body)
  local thread = create(body)
  sethook(thread, hook, "", STRIDE)
  return thread
end

-- The allocator's hard limit lies well above the budget: Python must never meet it.
local function memory_left()
  if collectgarbage("count") > limits.kilobytes then collectgarbage() end
  return collectgarbage("count") <= limits.kilobytes
end

local function plain(value, depth)
  local kind = type(value)
  if kind == "table" then
    if depth > 2 then error("an argument's tables are nested too deeply", 0) end
    local copy, size = {}, 0
    for key, item in next, value do
      size = size + 1
      if size > 32 then error("an argument's table has more than 32 entries", 0) end
      if type(key) ~= "string" and math.type(key) ~= "integer" then error("an argument's table has an odd key", 0) end
      copy[plain(key, depth)] = plain(item, depth + 1)
    end
    return copy
  elseif kind == "function" or kind == "thread" then
    error("a " .. kind .. " cannot be an argument", 0)
  end
  return kind == "string" and sub(value, 1, 500) or value
end

local function answered(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

function guard.ask(name, ...)
  local args = table.pack(...)
  if args.n > 8 then error(name .. " takes at most 8 arguments", 0) end
  for i = 1, args.n do args[i] = plain(args[i], 1) end
  guard.charge(100)
  if not memory_left() then blow(TOO_BIG) end
  return answered(bridge(name, table.unpack(args, 1, args.n)))
end

function guard.in_coroutine() return running() ~= current end

function guard.yield(...)
  if running() == current then error("coroutine.yield outside a coroutine; use Await to wait", 0) end
  return yield(...)
end

local env = make_library(guard)
local library = {}
local loaded = {}

for _, name in ipairs(api_names) do
  env[name] = function(...) return guard.ask(name, ...) end
end

-- Reflexes ask this many times a frame, and a short name needs no copy. An answer that is no table takes no memory.
function env.Query(...)
  local name = ...
  if type(name) ~= "string" or #name > 100 or select("#", ...) > 1 then return guard.ask("Query", ...) end
  left = left - 100
  local ok, answer = bridge("Query", name)
  if not ok then error(answer, 0) end
  if type(answer) == "table" and not memory_left() then blow(TOO_BIG) end
  return answer
end

-- A field that objects lack reads as nil, and is pointed out unless the rule's own code sets one of that name.
local own_fields, object = {}, { __metatable = false }

local function note_fields(source)
  for name in string.gmatch(source, "%.%s*([%a_][%w_]*)%s*=[^=]") do own_fields[name] = true end
end

function object.__index(_, name)
  if type(name) ~= "string" or own_fields[name] then return nil end
  own_fields[name] = true
  local frame = getinfo(2, "Sl")
  guard.ask("NoField", name, sub(frame.source, 2), frame.currentline)
end

for _, name in ipairs({ "Seen", "Recall", "Mates" }) do
  env[name] = function(...)
    local objects = guard.ask(name, ...)
    for _, each in ipairs(objects) do debug.setmetatable(each, object) end
    return objects
  end
end

function env.Await(...)
  if running() ~= current then error("Await works in Rule() and what it calls, not in a coroutine", 0) end
  guard.ask("Await", ...)
  return yield()
end

local function spelled(value, depth)
  local meta = debug.getmetatable(value)
  if type(value) ~= "table" or (meta and meta.__tostring) then
    if depth == 0 then return sub(env.tostring(value), 1, 500) end
    if type(value) == "string" then return '"' .. sub(value, 1, 100) .. '"' end
    return math.type(value) == "float" and string.format("%.4g", value) or sub(env.tostring(value), 1, 100)
  end
  if depth == 3 then return "{...}" end
  local parts, size = {}, 0
  for key, item in env.next, value do
    if size > 500 then parts[#parts + 1] = "..." break end
    local label = type(key) == "string" and sub(key, 1, 40) or "[" .. spelled(key, 3) .. "]"
    parts[#parts + 1] = (key == #parts + 1 and "" or label .. " = ") .. spelled(item, depth + 1)
    size = size + #parts[#parts] + 2
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

function env.Log(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = spelled(words[i], 0) end
  guard.ask("Log", table.concat(words, " ", 1, math.min(words.n, 50)))
end
env.print = env.Log

function env.require(name)
  name = type(name) == "string" and string.lower((string.gsub(string.gsub(name, "^lib[./]", ""), "%.", "/"))) or ""
  if loaded[name] == nil then
    local module = library[name] or error("no lib/" .. sub(name, 1, 100) .. ".lua in this rule set", 0)
    if module.loading then error("lib/" .. name .. ".lua requires itself", 0) end
    module.loading = true
    local result = assert(load(module.source, "@" .. module.path, "t", env))()
    loaded[name], module.loading = result == nil or result, false
  end
  return loaded[name]
end

local function failure(thread, cause)
  if type(cause) ~= "string" then cause = "raised a " .. type(cause) .. " as an error" end
  for level = 0, 250 do
    local frame = getinfo(thread, level, "Sl")
    if not frame then break end
    if sub(frame.source, 1, 1) == "@" then return "error", sub(cause, 1, 400), sub(frame.source, 2), frame.currentline end
  end
  return "error", sub(cause, 1, 400)
end

-- Let go when a rule has filled the state to the brim, so that there is room to say where.
local ballast = string.rep("-", 1 << 14)

local function run(thread, ...)
  current, blown = thread, nil
  local ok, result = resume(thread, ...)
  if collectgarbage("count") > limits.kilobytes then ballast = nil end
  if not memory_left() or (not ok and result == "not enough memory") then blown = TOO_BIG end
  if blown or not ok then return failure(thread, blown or result) end
  if status(thread) == "suspended" then return "waiting" end
  local kind = type(result)
  if kind == "table" or kind == "function" or kind == "thread" then return "done", true, kind end
  return "done", kind == "string" and sub(result, 1, 200) or result, kind
end

local host, rule_thread = {}, nil

function host.refill()
  left, excused, deadline = limits.instructions, false, nil -- most calls end before the clocks are worth reading
end

function host.provide(name, path, source)
  note_fields(source)
  library[name] = { path = path, source = source }
end

function host.compile(path, source)
  local _, cause = load(source, "@" .. path, "t", env)
  return cause
end

function host.load(path, source)
  local chunk, cause = load(source, "@" .. path, "t", env)
  if not chunk then return "error", cause end
  note_fields(source)
  return run(guard.thread(chunk))
end

-- The value at a path of keys from the globals, without running any of the rule's code.
local function find(...)
  local value = env
  for _, key in ipairs({ ... }) do
    if type(value) ~= "table" then return nil end
    value = rawget(value, key)
  end
  return value
end

function host.peek(...)
  local value = find(...)
  local kind = type(value)
  if kind == "function" then return kind, getinfo(value, "S").linedefined end
  if kind == "table" then return kind, rawlen(value) end
  if kind == "thread" then return kind, nil end
  return kind, kind == "string" and sub(value, 1, 4001) or value
end

function host.set(name, value) rawset(env, name, value) end

-- A copy of the numbers, texts and tables in `state`, as far as they fit.
function host.memory()
  local room = 3000
  local function kept(value, depth)
    local kind = type(value)
    if kind ~= "table" then return (kind ~= "function" and kind ~= "thread" or nil) and value end
    local copy = {}
    for key, item in env.next, depth < 7 and value or {} do
      if room > 0 and (type(key) == "string" or math.type(key) == "integer") then
        room = room - 1
        copy[key] = kept(item, depth + 1)
      end
    end
    return copy
  end
  host.refill()
  return kept(rawget(env, "state"), 0)
end

local function thread_for(...)
  local body = find(...)
  return guard.thread(type(body) == "function" and body or function() error("the function was removed", 0) end)
end

function host.call(...) return run(thread_for(...)) end

-- Whether When() holds, on a budget of its own. After a fault, what `run` said.
function host.when()
  host.refill()
  local outcome, value, path, line = run(thread_for("When"))
  if outcome == "done" then return value and true or false end
  return outcome, value, path, line
end

function host.begin(...)
  rule_thread = thread_for("Rule")
  return run(rule_thread, ...)
end

function host.resume(...) return run(rule_thread, ...) end

return host
