"""Offers a game to clients, each on a thread. Whatever one of them does ends its own connection and no more."""

import hmac
import ipaddress
import json
import logging
import os
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import closing, suppress

from pydantic import ValidationError
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK
from websockets.frames import CloseCode
from websockets.sync.server import ServerConnection, serve

from ...contract.errors import InputError, cause
from .. import profile_of
from . import protocol as p
from .visit import Offer, OutOfTurn, Visit

GREETING = 10.0
"""Seconds in which a new client must say hello."""
MOST_QUEUED = 256
"""Requests that may wait during a slow answer. Behind a full queue, pings go unanswered."""
_QUIET = logging.Logger(__name__, logging.CRITICAL)


class Refusal(Exception):
    """Its arguments are an error's code and message."""


class Server:
    def __init__(
        self,
        offer: Offer,
        host: str = "127.0.0.1",
        port: int = p.PORT,
        token: str = "",
        patience: float = 30.0,
        clients: int = 8,
        tell: Callable[[str], None] = print,
    ) -> None:
        """A client that is silent for `patience` seconds is dropped. `tell` hears of each client's outcome."""
        try:
            family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        except (OSError, UnicodeError) as error:
            raise InputError(f"--host {host}: {cause(error)}") from error
        if not (token or ipaddress.ip_address(address[0]).is_loopback):
            raise InputError(f"--host {host} reaches beyond this machine, so it needs --token or {p.TOKEN}")
        offer.open(p.Options()).close()
        self._offer, self._token, self._patience, self._tell = offer, token, patience, tell
        self._seats, profile = threading.BoundedSemaphore(clients), profile_of(offer.game)
        self._welcome = json.dumps(
            {
                "type": "welcome",
                "protocol": p.VERSION,
                "game": offer.game,
                "patience": patience,
                "profile": p.pack_profile(profile),
                "models": p.pack_models(profile),
            }
        )
        try:
            listener = socket.create_server(address, family=family)
        except OSError as error:
            raise InputError(f"cannot listen on {host}:{port}: {cause(error)}") from error
        self.address = f"tcp://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # A web page always names its origin, and has no business here.
        self._server = serve(
            self._attend,
            sock=listener,
            origins=[None],
            compression=None,
            max_size=p.MAX_REQUEST,
            logger=_QUIET,
            open_timeout=min(patience, GREETING),
            close_timeout=1,
            max_queue=MOST_QUEUED,
            ping_timeout=max(patience, 20),
        )
        self.run, self.stop = self._server.serve_forever, self._server.shutdown

    def _attend(self, client: ServerConnection) -> None:
        name = "{}:{}".format(*client.remote_address)
        try:
            self._converse(client)
        except ConnectionClosedOK:
            self._tell(f"{name} left")
        except ConnectionClosed as closed:
            too_big = closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG
            self._tell(f"{name} sent over {p.MAX_REQUEST} bytes at once" if too_big else f"{name} lost its connection")
        except Exception as error:
            code, message = _explained(error)
            self._tell(f"{name} was dropped ({code}): {message}")
            with suppress(ConnectionClosed):
                client.send(json.dumps({"type": "error", "code": code, "message": message}))
            client.close(CloseCode.INTERNAL_ERROR if code == "game" else CloseCode.POLICY_VIOLATION, code)

    def _converse(self, client: ServerConnection) -> None:
        hello = _receive(client, min(self._patience, GREETING))
        if not isinstance(hello, p.Hello):
            raise OutOfTurn("hello comes first")
        if hello.protocol != p.VERSION:
            raise Refusal("version", f"this server speaks protocol {p.VERSION}, not {hello.protocol}")
        if self._token and not hmac.compare_digest(hello.token.encode(), self._token.encode()):
            raise Refusal("token", f"the token is wrong or missing; give --token or set {p.TOKEN}")
        if not self._seats.acquire(timeout=1):
            raise Refusal("busy", "the server has all the clients that it takes")
        try:
            with closing(Visit(self._offer)) as visit:
                _limit_sending(client.socket, self._patience)
                client.send(self._welcome)
                while True:
                    if (answer := visit.answer(_receive(client, self._patience))) is not None:
                        client.send(answer)
        finally:
            self._seats.release()


def _limit_sending(connection: socket.socket, seconds: float) -> None:
    """Or a client that stops reading would keep its seat. `settimeout` would end the wait for its requests too."""
    whole, part = divmod(round(seconds * 1e6), 10**6)
    limit = struct.pack("L", round(seconds * 1e3)) if os.name == "nt" else struct.pack("ll", whole, part)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, limit)


def _receive(client: ServerConnection, seconds: float) -> p.Request:
    try:
        message = client.recv(seconds)
    except TimeoutError:
        raise Refusal("silent", f"nothing came for {seconds:g} s") from None
    if not isinstance(message, str):
        raise Refusal("malformed", "a request is a text message")
    try:
        return p.REQUEST.validate_json(message)
    except ValidationError as error:
        raise Refusal("malformed", cause(error)[:500]) from error


def _explained(error: Exception) -> tuple[str, str]:
    if isinstance(error, Refusal):
        return error.args
    return {OutOfTurn: "order", InputError: "input"}.get(type(error), "game"), cause(error)
