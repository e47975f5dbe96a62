"""The table of commands, and the exit status of each kind of error."""

import atexit
import gc
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from .. import __version__
from ..contract.errors import InputError, cause
from . import authoring, brains, evolving, measuring, playing, serving, teaching, training
from .output import complain

_COMMANDS: dict[str, Callable[..., None]] = {
    "run": playing.run,
    "play": playing.play,
    "replay": playing.replay,
    "report": playing.report,
    "new": authoring.new,
    "check": authoring.check,
    "test": authoring.test,
    "compare": authoring.compare,
    "brain": brains.brain,
    "api": authoring.api,
    "experiment": measuring.experiment,
    "dataset": measuring.dataset,
    "serve": serving.serve,
}
_GROUPS = {"train": training.train, "teach": teaching.teach, "bench": measuring.bench}
_BRIEF = ("--help", "brain", "check")
for _trainer in (brains.weights, evolving.combat, evolving.ladder):
    training.train.command()(_trainer)


def run() -> None:
    if (word := next(iter(sys.argv[1:]), None)) in _BRIEF:
        gc.set_threshold(200_000)  # searching what they import for garbage would be a sixth of their time
        atexit.register(gc.freeze)
    try:
        command = typer.main.get_command(_application(word))
        _hide_types_of_flags(command)
        command(prog_name="framebot")
    except InputError as error:
        complain(str(error))
        sys.exit(2)
    except OSError as error:
        complain(f"{error.filename}: {cause(error)}" if error.filename else cause(error))
        sys.exit(1)


def _application(word: str | None) -> typer.Typer:
    """Typer reads the options of every command that it has, which takes 0.2 s. So it gets only one that is named."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    known = word in _COMMANDS or word in _GROUPS
    for name, command in _COMMANDS.items():
        if name == word or not known:
            app.command()(command)
    for name, group in _GROUPS.items():
        if name == word or not known:
            app.add_typer(group, name=name)
    return app


def _hide_types_of_flags(command: Any) -> None:
    """Typer's help would show `--frozen <bool>`, as if a value had to follow."""
    for parameter in command.params:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for each in getattr(command, "commands", {}).values():
        _hide_types_of_flags(each)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _root(_: Annotated[bool, typer.Option("--version", callback=_show_version, is_eager=True)] = False) -> None:
    """A first-person-shooter bot that plays from rendered frames alone."""
