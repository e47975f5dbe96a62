"""The program that holds ViZDoom, apart from framebot: its binding crashes when the engine fails to start.

It answers pickled calls from its parent on standard input and output, and stops the engine when they end.
"""

import contextlib
import os
import pickle
import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

ON_THE_BAR = ("HEALTH", "ARMOR", "SELECTED_WEAPON", "SELECTED_WEAPON_AMMO", "AMMO2", "AMMO3", "AMMO5", "AMMO6")
VARIABLES = (
    *ON_THE_BAR,
    *("POSITION_X", "POSITION_Y", "POSITION_Z", "CAMERA_POSITION_Z", "ANGLE", "KILLCOUNT", "FRAGCOUNT", "DEATHCOUNT"),
    *(f"WEAPON{slot}" for slot in range(1, 8)),
)
HUSH = "wait 1; con_midtime -1"
"""With messages off, ViZDoom gives those in mid-screen a time of 0, which means for ever; and again at each command."""


def _at_hand(word: str, folder: Path) -> str:
    """The engine runs elsewhere, and takes no path with a space. So a file that it is given is copied to it."""
    if not (file := folder / word).is_file():
        if re.search(r"\.(wad|pk3|pk7|zip|deh|bex|cfg|ini)$", word, re.IGNORECASE):
            raise ValueError(f"game_args: no such file as {file}")
        return word
    return str(shutil.copyfile(file, Path(tempfile.mkdtemp(dir=".")).name + "/" + file.name))


def configure(path: Path, text: str, size: tuple[int, int]) -> Any:
    """A `DoomGame` with a scenario's own settings, except for how frames are drawn."""
    import vizdoom

    game = vizdoom.DoomGame()
    if not game.set_config(text):
        raise ValueError("ViZDoom does not understand all of it")
    if re.search(r"-join\b|-host\s+(?!1\b)", game.get_game_args(), re.IGNORECASE):
        raise ValueError("framebot plays offline games only; remove -join or -host")
    for kind in ("scenario", "game"):
        wad = getattr(game, f"get_doom_{kind}_path")()
        if wad and (path.parent / wad).is_file():
            getattr(game, f"set_doom_{kind}_path")(str(path.parent / wad))
    game.set_game_args(" ".join(_at_hand(word, path.parent) for word in game.get_game_args().split()))
    if settings := re.findall(r"^\s*doom_?config_?path\s*=\s*(.*?)\s*$", text, re.IGNORECASE | re.MULTILINE):
        own = path.parent / settings[-1]  # the engine gets a copy, since it writes its settings back
        game.set_doom_config_path(shutil.copy(own, "settings.ini") if own.is_file() else "settings.ini")
    game.set_screen_resolution(getattr(vizdoom.ScreenResolution, "RES_{}X{}".format(*size)))
    game.set_screen_format(vizdoom.ScreenFormat.RGB24)
    game.set_mode(vizdoom.Mode.PLAYER)
    game.set_render_hud(True)
    game.set_render_minimal_hud(False)
    game.set_render_messages(False)  # their letters spoil the depth under them
    game.set_render_decals(False)  # the original game has none, and their depth is any number
    game.add_game_args("+r_drawfuzz 2")  # a shadow is as faint as fuzz, which is given the depth of something else
    game.set_depth_buffer_enabled(True)
    game.set_window_visible(False)
    game.set_automap_buffer_enabled(False)
    game.set_audio_buffer_enabled(False)
    return game


class Host:
    game: Any = None

    def open(
        self, path: Path, text: str, size: tuple[int, int], level: str, arguments: str, labels: bool, seed: int
    ) -> tuple[list[str], int]:
        """The scenario's buttons, and its time limit in tics."""
        import vizdoom

        self.game = game = configure(path, text, size)
        self._variables = {name.lower(): getattr(vizdoom.GameVariable, name) for name in VARIABLES}
        if level:
            game.set_doom_map(level)
        game.add_game_args(arguments)
        game.set_labels_buffer_enabled(labels)
        game.set_seed(seed)
        shutil.copy(Path(vizdoom.__file__).with_name("bots.cfg"), ".")
        game.init()
        for shared in Path("/dev/shm").glob(f"ViZDoom*{game.get_instance_id()}"):
            shared.unlink()  # both sides have it open by now, and no crash can then leave it behind
        return [button.name for button in game.get_available_buttons()], game.get_episode_timeout()

    def begin(self, seed: int, level: str = "") -> dict[str, Any]:
        if level:
            self.game.set_doom_map(level)
        self.game.set_seed(seed)
        self.game.new_episode()
        self.command()
        return self.look()

    def command(self, *lines: str) -> None:
        for line in (*lines, HUSH):
            self.game.send_game_command(line)

    def act(self, buttons: list[float], tics: int) -> dict[str, Any]:
        """The status bar shows the tic before, so that tic's numbers go with the picture."""
        start = self.game.get_episode_time()
        if tics > 1:
            self.game.make_action(buttons, tics - 1)
        before = self._read() if tics > 1 else self._variables_now
        self.game.make_action(buttons)
        news = self.look()
        news["played"] = min(max(self.game.get_episode_time() - start, 1), tics) if news["over"] else tics
        return news if news["over"] else news | {name: before[name] for name in map(str.lower, ON_THE_BAR)}

    def _read(self) -> dict[str, Any]:
        return {name: self.game.get_game_variable(variable) for name, variable in self._variables.items()}

    def look(self) -> dict[str, Any]:
        """There is no picture after an episode's last tic."""
        game = self.game
        self._variables_now = self._read()
        news = self._variables_now | {"reward": game.get_total_reward(), "dead": game.is_player_dead()}
        news["over"] = game.is_episode_finished()
        news["late"] = game.is_episode_timeout_reached()
        if state := game.get_state():
            news["color"], news["depth"] = state.screen_buffer, state.depth_buffer
            news["label_buffer"] = state.labels_buffer
            news["labels"] = [
                (
                    s.object_id,
                    s.value,
                    s.object_name,
                    s.object_category,
                    (s.x, s.y, s.width, s.height),
                    (s.object_position_x, s.object_position_y),
                )
                for s in state.labels or ()
            ]
        return news


def kill_engines(folder: Path) -> None:
    """They are known by their working folder, since their parent may be dead."""
    import psutil

    for process in psutil.process_iter(["cwd"]):
        with contextlib.suppress(psutil.Error):
            if process.pid != os.getpid() and Path(process.info["cwd"] or "") == folder.resolve():
                process.kill()


def _follow(parent: int) -> None:
    """A hung engine would never notice that framebot has gone."""
    import psutil

    while os.getppid() == parent and psutil.pid_exists(parent):
        time.sleep(1)
    time.sleep(2)
    kill_engines(Path(sys.argv[1]))
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    answers, host = os.fdopen(os.dup(1), "wb"), Host()
    os.dup2(2, 1)  # the engine's chatter goes to the log
    try:
        while True:
            name, arguments = pickle.load(sys.stdin.buffer)
            try:
                answer = True, getattr(host, name)(*arguments)
            except Exception as error:
                answer = False, str(error)
            pickle.dump(answer, answers, protocol=5)
            answers.flush()
    except (EOFError, BrokenPipeError):
        pass
    finally:
        if host.game:
            host.game.close()
        shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
