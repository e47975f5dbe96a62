import pytest
from helpers import Match, rule
from lupa.lua54 import LuaRuntime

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
