"""A client's connection: the handshake, one request at a time, and signs of life in between."""

import hashlib
import json
import logging
import os
import struct
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ...contract import Profile
from ...contract.errors import GameLost, InputError, cause
from . import protocol as p

Answer = TypeVar("Answer")
_QUIET = logging.Logger(__name__, logging.CRITICAL)


class _Connection(ClientConnection):
    recv_bufsize = 1 << 20


def _uri(address: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address.strip())
        if parts.hostname and parts.port != 0 and not (parts.path.strip("/") or parts.query or parts.username):
            return f"ws://{parts.netloc}" if parts.port else f"ws://{parts.netloc.rstrip(':')}:{p.PORT}"
    raise InputError(f"--game {address}: write it as tcp://HOST:PORT")


@cache
def _store() -> tempfile.TemporaryDirectory:
    """A bot reads its models again at each life, so they last as long as the process."""
    return tempfile.TemporaryDirectory(prefix="framebot-models-")


class Link:
    def __init__(self, address: str, token: str | None = None) -> None:
        self._address, self._closed, self._stack = address, threading.Event(), ExitStack()
        try:
            opening = connect(
                _uri(address),
                compression=None,
                max_size=p.MAX_REPLY,
                proxy=None,
                logger=_QUIET,
                close_timeout=1,
                ping_interval=5,
                create_connection=_Connection,
            )
            self._socket = self._stack.enter_context(opening)
        except (OSError, WebSocketException) as error:
            raise GameLost(f"{address}: no framebot server answers ({cause(error)})") from error
        self.ask(self._take_welcome, type="hello", protocol=p.VERSION, token=token or os.environ.get(p.TOKEN, ""))

    def _take_welcome(self, welcome: dict[str, Any]) -> None:
        folder = Path(_store().name) / hashlib.sha256(json.dumps(welcome["models"]).encode()).hexdigest()[:16]
        folder.mkdir(exist_ok=True)
        self.game, self._models = str(welcome["game"]), p.unpack_models(welcome["models"], folder)
        self._models_folder = folder
        self.profile = self.profile_in({"profile": welcome["profile"]})
        threading.Thread(target=self._stay, args=(float(welcome["patience"]) / 4,), daemon=True).start()

    def profile_in(self, answer: dict[str, Any]) -> Profile:
        data = {name: value for name, value in answer["profile"].items() if name not in p.MODELS}
        if own := answer.get("models"):
            own = p.unpack_models(own, Path(tempfile.mkdtemp(dir=self._models_folder)))
        return Profile.model_validate(data | (own or self._models))

    def _stay(self, seconds: float) -> None:
        """Compiling, or a paused window, is no reason to be dropped."""
        with suppress(ConnectionClosed):
            while not self._closed.wait(seconds):
                if not self._asking:  # a server that is answering reads nothing, and misses nobody
                    self._socket.send('{"type": "wait"}')

    def ask(self, read: Callable[[Any], Answer], **request: Any) -> Answer:
        """`read` gets the answer's fields, or its bytes."""
        try:
            self._asking = True
            with suppress(ConnectionClosed):  # the reason may be waiting to be read
                self._socket.send(json.dumps(request))
            answer, self._asking = self._socket.recv(), False
            fields = json.loads(answer) if isinstance(answer, str) else None
            if not fields or fields["type"] != "error":
                return read(fields or answer)
            mistake = fields["code"] in ("input", "token", "version", "malformed")
            error: Exception = (InputError if mistake else GameLost)(f"{self._address}: {fields['message']}")
        except ConnectionClosed:
            error = GameLost(f"{self._address}: the connection to the server was lost")
        except (ValueError, LookupError, TypeError, AttributeError, struct.error) as fault:
            error = GameLost(f"{self._address}: the server's answer cannot be read ({cause(fault)})")
        self.close()
        raise error

    def close(self) -> None:
        self._closed.set()
        self._stack.close()
