from pathlib import Path

import framebot
from framebot import maps

ROOT = Path(__file__).parent.parent
ROOM = "#########\n#.......#\n#S......#\n#.......#\n#########\n"
CORNER = "#########\n#S......#\n#######.#\n#G......#\n#########\n"


def arena(text=ROOM, **options):
    return framebot.make_game(map=maps.parse(text), **{"mode": "goal" if "G" in text else "survive", **options})


def rule(name="Plan", body="", post="return 1", ruletype=0, priority=1, more=""):
    return (
        f'rulename = "{name}"\npriority = {priority}\nruletype = {ruletype}\n'
        f"function Rule() {body} end\nfunction Post() {post} end\n{more}\n"
    )


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def play(game, bot, seed=0):
    frame = game.reset(seed)
    while not game.finished:
        frame = game.step(bot.act(frame))
    bot.end_episode(frame)
    return game.truth()


class Match:
    """A bot with the given rule files, stepped by hand."""

    def __init__(self, folder, files, text=ROOM, seed=0, **options):
        self.game = arena(text, **options)
        self.bot = framebot.Bot(self.game.profile, write(folder, files), seed=seed)
        self.frame, self.decisions = self.game.reset(seed), []

    def run(self, ticks):
        for _ in range(ticks):
            if not self.game.finished:
                self.frame = self.game.step(self.bot.act(self.frame))
                self.decisions += self.bot.decisions
        return self

    def reasons(self, event):
        return [decision.reason for decision in self.decisions if decision.event == event]

    def events(self, name):
        return [decision.event for decision in self.decisions if decision.rule == name]
