"""The table of commands, and the exit status of each kind of error."""

import sys
from typing import Annotated

import typer

from .. import __version__
from ..contract.errors import InputError, cause
from . import authoring, brains, evolving, measuring, playing, serving, teaching, training
from .output import complain


def run() -> None:
    try:
        _application()(prog_name="framebot")
    except InputError as error:
        complain(str(error))
        sys.exit(2)
    except OSError as error:
        complain(f"{error.filename}: {cause(error)}" if error.filename else cause(error))
        sys.exit(1)


def _application() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for command in (
        playing.run,
        playing.play,
        playing.replay,
        playing.report,
        authoring.new,
        authoring.check,
        authoring.test,
        authoring.compare,
        brains.brain,
        authoring.api,
        measuring.experiment,
        measuring.dataset,
        serving.serve,
    ):
        app.command()(command)
    for trainer in (brains.weights, evolving.combat, evolving.ladder):
        training.train.command()(trainer)
    app.add_typer(training.train, name="train")
    app.add_typer(teaching.teach, name="teach")
    app.add_typer(measuring.bench, name="bench")
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _root(_: Annotated[bool, typer.Option("--version", callback=_show_version, is_eager=True)] = False) -> None:
    """A first-person-shooter bot that plays from rendered frames alone."""
