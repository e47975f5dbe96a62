import json
import queue
import socket
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
from helpers import rule, write
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import framebot
from framebot import Controls
from framebot.agent.skills import SKILLS
from framebot.games.remote.server import Server
from framebot.games.remote.visit import Offer

HELLO = {"type": "hello", "protocol": 1}
OPEN = {"type": "open", "options": {"size": [64, 48]}}


@contextmanager
def serving(game="arena", options=None, realtime=False, **terms):
    told = queue.Queue()
    server = Server(Offer(game, options or {"map": "crates"}, realtime), port=0, tell=told.put, **terms)
    server.told = told
    threading.Thread(target=server.run, daemon=True).start()
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


def raw(server, **options):
    return connect(server.address.replace("tcp", "ws"), max_size=None, proxy=None, **options)


def ask(client, request):
    client.send(request if isinstance(request, str | bytes) else json.dumps(request))
    answer = client.recv(60)
    return json.loads(answer) if isinstance(answer, str) else answer


def lives(server):
    with framebot.make_game(server.address, size=(64, 48)) as game:
        return game.reset(0).color.shape == (48, 64, 3)


@pytest.mark.parametrize(
    "words",
    [
        ("--map", "gen:3..4", "--seconds", 3, "--seed", 5),
        ("--map", "duel", "--mode", "deathmatch", "--seconds", 4, "--episodes", 1, "--combat", "evolved"),
        ("--map", "citadel", "--mode", "domination", "--team", 2, "--seconds", 1, "--episodes", 1),
    ],
)
def test_a_remote_run_is_the_local_one(cli, server, words):
    local, remote = (cli("run", "--game", game, *words, "--json").json for game in ("arena", server.address))
    assert remote == local


def test_the_servers_options_hold_where_the_client_chooses_none(cli):
    options = {"map": "duel", "mode": "deathmatch", "seconds": 2, "size": (160, 120)}
    with serving(options=options) as server:
        remote = cli("run", "--game", server.address, "--episodes", 1, "--json").json
    words = ("--map", "duel", "--mode", "deathmatch", "--seconds", 2, "--size", "160x120", "--episodes", 1, "--json")
    assert remote == cli("run", *words).json


def test_doom_is_served_with_its_scenarios_buttons_and_rules(cli):
    words = ("--episodes", 1, "--seconds", 2, "--json")
    with serving("doom", {"map": "basic"}) as server:
        assert (
            cli("run", "--game", server.address, *words).json
            == cli("run", "--game", "doom", "--map", "basic", *words).json
        )


def test_frames_profile_and_truth_arrive_whole(server):
    with framebot.make_game(server.address, map="gallery") as remote, framebot.make_game(map="gallery") as local:
        there, here = ((game.reset(2), game.hold(Controls(turn=0.5), 9))[1] for game in (remote, local))
        assert np.array_equal(there.color, here.color)
        assert np.array_equal(there.depth, here.depth, equal_nan=True)
        assert (remote.truth().pose, remote.truth().objects) == (local.truth().pose, local.truth().objects)
        assert remote.profile.motion == local.profile.motion
        assert remote.profile.detector != local.profile.detector
        assert remote.profile.detector.read_bytes() == local.profile.detector.read_bytes()


def test_the_documented_messages_can_be_spoken_by_hand_and_frames_carry_no_truth(server):
    with raw(server) as client:
        assert ask(client, HELLO)["profile"]["view"]["fov"] > 0
        assert ask(client, OPEN)["realtime"] is False
        ask(client, {"type": "reset", "seed": 1})
        message = ask(client, {"type": "step", "controls": {"0": {"forward": 1}}})
        [length] = struct.unpack_from("<I", message)
        listed = [{"player": 0, "time": pytest.approx(1 / 30), "height": 48, "width": 64}]
        assert json.loads(message[4 : 4 + length]) == {"type": "frames", "finished": False, "frames": listed}
        assert len(message) == 4 + length + 64 * 48 * 7
        assert ask(client, {"type": "truth"})["health"] == 100


@pytest.mark.parametrize(
    ("requests", "code"),
    [
        (["{nonsense"], "malformed"),
        ([b"\x80\x04"], "malformed"),
        (["[" * 30_000], "malformed"),
        ([OPEN], "order"),
        ([HELLO | {"protocol": 2}], "version"),
        ([HELLO, {"type": "step"}], "order"),
        ([HELLO, OPEN, {"type": "step"}], "order"),
        ([HELLO, OPEN, {"type": "reset"}, '{"type": "step", "controls": {"0": {"turn": NaN}}}'], "malformed"),
        ([HELLO, OPEN, {"type": "reset"}, {"type": "step", "controls": {"7": {}}}], "input"),
        ([HELLO, {"type": "open", "options": {"size": [99_999, 99_999]}}], "input"),
        ([HELLO, {"type": "open", "options": {"display": ":0"}}], "malformed"),
    ],
)
def test_a_bad_request_is_named_and_ends_that_client_alone(server, requests, code):
    with raw(server) as client:
        *_, answer = (ask(client, request) for request in requests)
        assert (answer["type"], answer["code"]) == ("error", code)
        with pytest.raises(ConnectionClosed):
            client.recv(10)
    assert lives(server)


def test_a_client_cannot_name_the_servers_files(server, tmp_path):
    (tmp_path / "level.txt").write_text("#SG#")
    with pytest.raises(framebot.InputError, match="cannot name a file"):
        framebot.make_game(server.address, map=tmp_path / "level.txt")


def test_oversized_dropped_and_web_clients_each_get_their_outcome():
    with serving() as server:
        with raw(server) as client:
            ask(client, HELLO)
            with pytest.raises(ConnectionClosed, match="1009"):
                ask(client, " " * 70_000)
        assert "over 65536 bytes" in server.told.get(timeout=30)
        with raw(server) as client:
            ask(client, HELLO)
            client.socket.shutdown(socket.SHUT_RDWR)
        assert "lost its connection" in server.told.get(timeout=30)
        with pytest.raises(InvalidStatus):
            raw(server, origin="http://127.0.0.1")
        with raw(server) as client, pytest.raises(ConnectionClosed, match="1009"):
            ask(client, " " * 70_000)  # in place of hello, it may close the connection before the server attends to it
        assert lives(server)


def test_a_silent_client_is_told_and_dropped():
    with serving(patience=1) as server:
        with raw(server) as client:
            assert json.loads(client.recv(30))["code"] == "silent"
        assert "nothing came" in server.told.get(timeout=30)


def test_our_own_client_may_think_for_longer_than_the_servers_patience():
    with serving(patience=1) as server, framebot.make_game(server.address, size=(64, 48)) as game:
        game.reset(0)
        time.sleep(1.5)
        assert game.step(Controls()).time > 0


def test_a_full_server_says_so():
    with (
        serving(clients=1) as server,
        framebot.make_game(server.address),
        pytest.raises(OSError, match="all the clients"),
    ):
        framebot.make_game(server.address)


def test_in_real_time_a_slow_client_gets_the_newest_frame_and_its_controls_held():
    with serving(realtime=True) as server, framebot.make_game(server.address, size=(64, 48)) as game:
        game.reset(0)
        first, yaw = game.step(Controls(turn=0.2)), game.truth().pose.yaw
        time.sleep(0.5)
        assert game.step(Controls()).time >= first.time + 0.45
        assert abs(game.truth().pose.yaw - yaw) > 10


def test_a_token_is_needed_beyond_loopback_and_is_kept_out_of_recordings(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMEBOT_TOKEN", "")
    assert "needs --token" in cli("serve", "--host", "0.0.0.0", status=2).err
    with serving(token="sesame") as server:
        words = ("run", "--game", server.address, "--episodes", 1, "--seconds", 0.2)
        assert "token is wrong" in cli(*words, "--token", "barley", status=2).err
        cli(*words, "--token", "sesame", "--out", "run")
    assert "sesame" not in (tmp_path / "run" / "run.json").read_text()


def test_a_bad_address_or_a_taken_port_is_refused(cli, server):
    assert "tcp://HOST:PORT" in cli("run", "--game", "tcp://127.0.0.1:port", status=2).err
    assert "cannot listen" in cli("serve", "--port", server.address.rpartition(":")[2], status=2).err


def test_a_client_that_loses_its_server_saves_its_brain(cli, tmp_path):
    command = [
        sys.executable,
        "-P",
        "-m",
        "framebot.main",
        "serve",
        "--port",
        "0",
        "--map",
        "hall",
        "--mode",
        "survive",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[3].rstrip(".")
            (tmp_path / "kill.py").write_text(
                "import os, framebot\n"
                "@framebot.skill()\n"
                "def pull_the_plug(body):\n"
                f"    os.kill({process.pid}, 9)\n"
                "    while True:\n"
                "        yield framebot.Controls()\n"
            )
            write(tmp_path / "rules", {"plans/a.lua": rule(body='DoAction("wait", 1) DoAction("pull_the_plug")')})
            said = cli(
                "run", "--game", address, "--rules", "rules", "--plugin", "kill.py", "--brain", "b.npz", status=1
            ).err
        finally:
            process.kill()
            SKILLS.pop("pull_the_plug", None)
    assert "was lost; the brain is saved" in said
    assert cli("brain", "b.npz", "--json").json["episodes"] == 1


def test_a_client_that_stops_reading_loses_its_seat():
    with serving(patience=0.5, clients=1) as server, raw(server, max_queue=1, close_timeout=0.1) as deaf:
        for request in (HELLO, {"type": "open", "options": {"size": [1280, 720]}}, *[{"type": "reset"}] * 40):
            deaf.send(json.dumps(request))
        assert "lost" in server.told.get(timeout=60)
        framebot.make_game(server.address).close()


def test_a_client_sends_nothing_while_it_waits_for_a_slow_answer(monkeypatch):
    from framebot.games.remote.visit import Visit

    answer, heard = Visit.answer, []

    def slowly(visit, request):
        heard.append(request.type)
        time.sleep(2 * (request.type == "reset"))
        return answer(visit, request)

    monkeypatch.setattr(Visit, "answer", slowly)
    with serving(patience=0.4) as server, framebot.make_game(server.address) as game:
        game.reset()
        game.step(Controls())
    assert heard[heard.index("reset") :].count("wait") < 10
