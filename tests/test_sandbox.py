import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import Match, rule
from lupa.lua54 import LuaRuntime

from framebot.agent.lua.script import Fault, Script

HANGS = [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "while true do xpcall(error, function() while true do end end) end",
    "coroutine.wrap(function() while true do end end)()",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "setmetatable({}, { __gc = function() while true do end end })",
    "local x <close> = setmetatable({}, { __close = function() while true do end end })",
    'string.find(("a"):rep(60), ("a*"):rep(20) .. "b")',
    '(("a"):rep(60)):gsub(("a-"):rep(20) .. "b", "")',
    'for _ in (("a"):rep(60)):gmatch((".-"):rep(20) .. "b") do end',
    'string.find(("a"):rep(2000000), ("a"):rep(1000000) .. "b", 1, true)',
    'string.match(("("):rep(2000000), "%b()")',
    'string.rep("", 1e15)',
    "table.move({}, 1, 1e15, 2)",
    'table.concat(setmetatable({}, { __index = function() return "" end }), "", 1, 1e15)',
    "table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 1)",
    "table.remove(setmetatable({}, { __len = function() return 1 << 50 end }), 1)",
    "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }))",
    "table.unpack({}, 1, 1e8)",
    "local function f() return 1 + f() end f()",
    'local s = "x" while true do s = s .. s end',
    'local s = ("x"):rep(3000000) while true do s:upper() end',
    "local t = {} for i = 1, 1e9 do t[i] = { i } end",
    'while true do DoAction("wait") end',
    'while true do Log("x") end',
    "while true do Seen() end",
    "error(setmetatable({}, { __tostring = function() while true do end end }))",
]


@pytest.mark.parametrize("body", HANGS)
def test_a_runaway_ends_as_an_error_that_names_the_rule_and_the_bot_plays_on(tmp_path, body):
    files = {"plans/bad.lua": rule("Bad", body, priority=100), "plans/good.lua": rule("Good")}
    match = Match(tmp_path, files).run(8)
    assert match.events("Bad").count("failure") == 3
    assert "set aside" in match.events("Bad")
    assert all(reason.startswith("plans/bad.lua:4:") for reason in match.reasons("error"))
    assert "success" in match.events("Good")


@pytest.mark.parametrize(
    "text", ["while true do end", rule(more="function When() while true do end end"), rule(post="while true do end")]
)
def test_a_runaway_is_caught_outside_rule_too(tmp_path, text):
    match = Match(tmp_path, {"plans/bad.lua": text, "plans/good.lua": rule("Good", priority=0.1)}).run(3)
    assert "ran too long" in match.reasons("error")[0]


def test_a_loop_of_actions_that_take_no_time_yields_the_tick(tmp_path):
    match = Match(tmp_path, {"plans/a.lua": rule(body='while true do Await("goto", "goal") end')}).run(5)
    assert match.frame.time == pytest.approx(5 / 30)


def test_a_rule_reaches_nothing_outside(tmp_path):
    probes = "io, python, debug, package, load, dofile, loadfile, collectgarbage, os.execute, os.getenv, string.dump"
    body = f'Log({probes}, ("").dump, getmetatable(""), secret, type(select(2, pcall(Query, "?"))), type(Query))'
    spoiler = rule("Other", more="secret = 1 string.upper = nil Query = nil")
    match = Match(tmp_path, {"plans/a.lua": spoiler, "plans/b.lua": rule(body=body, priority=9)}).run(2)
    assert match.reasons("log")[0] == "nil " * 14 + "string function"


def test_require_reads_only_the_sets_own_library(tmp_path):
    (tmp_path / "outside.lua").write_text("return 1")
    match = Match(tmp_path / "set", {"plans/a.lua": rule(body='require("../../outside")')}).run(2)
    assert "in this rule set" in match.reasons("error")[0]


@pytest.mark.parametrize(
    "expression",
    [
        'string.find("hello world", "o (w)(%a+)")', 'string.find("a.b", ".", 1, true)', 'string.find("abc", "b", -1)',
        'string.match(" k = v ", "^%s*(%w+)%s*=%s*(.-)%s*$")', 'string.match("f(a(b))c", "%b()")',
        'string.match("abab", "(ab)%1")', 'string.match("hello", "()ll()")', 'string.match("x]-", "[%]%-]+")',
        'string.gsub("one two", "(%w+) (%w+)", "%2 %1 %%")', 'string.gsub("abc", "", "-")',
        'string.gsub("abc", "%w", { a = 1, b = false })', 'string.gsub("THE (quick)", "%f[%a]%a+", string.lower, 1)',
        'string.gmatch("a=1, b=2", "(%w+)=(%w+)")()', 'string.format("%5.1f %s %q", 1.25, true, "a")',
        'string.rep("ab", 3, "-")', 'table.concat({ 1, 2, 3 }, ",", 2)', "table.remove({ 1, 2, 3 }, 1)",
        "(function(t) table.insert(t, 1, 5) table.sort(t) return table.unpack(t) end)({ 9, 2 })",
    ],
)  # fmt: skip
def test_the_replaced_library_answers_as_luas_own(tmp_path, expression):
    joined = "local t = table.pack(...) for i = 1, t.n do t[i] = tostring(t[i]) end return table.concat(t, ' ')"
    expected = LuaRuntime().eval(f"(function(...) {joined} end)({expression})")
    assert Match(tmp_path, {"plans/a.lua": rule(body=f"Log({expression})")}).run(1).reasons("log") == [expected]


def test_pairs_has_a_fixed_order_and_lua_5_1_names_work(tmp_path):
    body = (
        'local s = "" for k in pairs({ z = 1, b = 1, 7, m = 1 }) do s = s .. k end Log(s, unpack({ math.atan2(0, 1) }))'
    )
    assert Match(tmp_path, {"plans/a.lua": rule(body=body)}).run(1).reasons("log") == ["1bmz 0.0"]


AS_IN_THE_MANUAL = [
    'function string.twice(s) return s .. s end return ("a"):twice()',
    "local t, n = { a = 1, b = 2, 3, 4 }, 0 for k in next, t do t[k] = nil; next(t); n = n + 1 end return n",
    "local t, n = { 1, 2, 3 }, 0 for k in next, t do t[k] = nil; n = n + 1; for _=1,200 do next({}) end end return n",
    "local t = { 1 } next(t) t[2] = 2 return next(t, next(t))",
    'return ("abc"):find("%a", 4 / 2)',
    'return ("abc"):match("()%a", "2"), ("abc"):gmatch("()", 4 / 2)(), (pcall(string.find, "a", "%a", 1.5))',
    'return ("abc"):find("()%1")',
    'return string.packsize("i4"), string.unpack("<i2z", string.pack("<i2z", -2, "x"))',
    "local c = coroutine.create(coroutine.yield) coroutine.resume(c) return coroutine.close(c), coroutine.status(c)",
    "return coroutine.isyieldable(), select(2, coroutine.running()), coroutine.status((coroutine.running()))",
    "return coroutine.wrap(function() return coroutine.isyieldable(), (select(2, coroutine.running())) end)()",
]


@pytest.mark.parametrize("body", AS_IN_THE_MANUAL)
def test_the_library_answers_as_lua_s_own_does(tmp_path, body):
    say = f"local r = table.pack((function() {body} end)()) for i = 1, r.n do r[i] = tostring(r[i]) end"
    own = LuaRuntime().execute(f"{say} return table.concat(r, ' ')")
    match = Match(tmp_path, {"plans/a.lua": rule(body=f"{say} Log(table.concat(r, ' '))")}).run(1)
    assert match.reasons("log") == [own]


def test_a_rule_s_own_string_methods_never_run_for_the_host(tmp_path):
    more = "for name in pairs(string) do string[name] = function() while true do end end end"
    match = Match(tmp_path, {"plans/a.lua": rule(body='Log("said") error("meant")', more=more)}).run(2)
    assert match.reasons("log")[0] == "said"
    assert "meant" in match.reasons("error")[0]


def test_the_work_of_other_threads_is_not_charged_to_a_rule():
    def work():
        while time.thread_time() < 0.3:
            pass

    def answer(*_):
        with ThreadPoolExecutor() as threads:
            threads.submit(work)

    Script("a.lua", {}, 0, answer).load('for _ = 1, 3 do Query("Time") for _ = 1, 100 do end end')
    with pytest.raises(Fault, match="too long"):
        Script("a.lua", {}, 0, lambda *_: sum(range(10**6))).load('while true do Query("Time") end')
