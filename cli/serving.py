"""`serve`."""

import signal
import sys
from typing import Annotated

from typer import Option

from . import options as o
from .output import say


def serve(
    game: o.Game = "arena",
    map: o.Map = None,
    mode: Annotated[str | None, Option(help="As for run.")] = None,
    seconds: o.Seconds = None,
    renderer: Annotated[str | None, Option(help="raycast or opengl.")] = None,
    size: Annotated[str | None, Option(help="The frame's WIDTHxHEIGHT.")] = None,
    textures: o.Textures = None,
    skill: Annotated[int | None, Option(min=1, max=3, help="The built-in opponent's.")] = None,
    style: Annotated[str | None, Option(help="The built-in opponent's.")] = None,
    host: Annotated[str, Option(help="Any but a loopback address needs --token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 6800,
    token: o.Token = "",
    realtime: Annotated[bool, Option("--realtime", help="The game does not wait for its client.")] = False,
    patience: Annotated[float, Option(min=0.1, max=86_400, help="Seconds for which a client may be silent.")] = 30,
    clients: Annotated[int, Option(min=1, max=256, help="How many may play at once, each a game of its own.")] = 8,
    headless: Annotated[bool, Option("--headless", hidden=True)] = True,
) -> None:
    """Offer a game over TCP, for --game tcp://HOST:PORT. Its options hold wherever a client chooses none."""
    from ..games.remote.server import Server
    from ..games.remote.visit import Offer

    options = {
        "map": map,
        "mode": mode,
        "seconds": seconds,
        "renderer": renderer,
        "size": size and o.parse_size(size),
        "textures": textures,
        "skill": skill,
        "style": style,
    }
    offer = Offer(game, {name: value for name, value in options.items() if value is not None}, realtime)
    server = Server(offer, host, port, token, patience, clients, say)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    say(f"Serving {game} at {server.address}. Ctrl-C stops it.")
    try:
        server.run()
    finally:
        server.stop()
