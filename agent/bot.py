"""The bot, and InteRRaP's world interface: frames in, controls out."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..contract import Controls, Frame, InputError, Profile
from ..vision.detect.choice import Choice, is_cascade, open_finder
from ..vision.eye import checked_time
from ..vision.perception import Perception
from ..vision.percepts import Percepts
from ..world.levels import KnownLevel
from .beliefs.knowledge import KnowledgeBase
from .beliefs.placed_traces import TraceLibrary
from .beliefs.radio import Radio
from .beliefs.social import SocialModel
from .control.cooperation import CooperativeLayer
from .control.intention import ACTIONS_A_TICK, Context, Intention
from .control.journal import Decision, Journal
from .control.layers import BehaviourLayer, Layer, PlanningLayer
from .learning.brain import NONE, Brain, claim
from .learning.choosers import Chooser, RandomChooser
from .learning.evidence import Run
from .learning.traces import load_traces
from .rulebook.book import Rulebook
from .rulebook.sources import Folder, Source
from .skills.body import Body
from .strategy.chooser import DiagramChooser, prepare_chooser
from .tactics.combat import Combat
from .warmup import warm_up


class Bot:
    """Plays episode after episode; episode *i* draws its chances from `seed + i`.

    `rules` is a shipped set's name or a folder, which is watched for edits. `brain` is a `Brain`,
    or a file that is loaded if it exists and saved after every episode. A new brain starts from the set's
    trained weights, and `"none"` from its priorities. A `frozen` bot leaves its brain as it is.
    Team-mates share a `radio`. `chooser` is `matrix`, `random`, `diagram` or a diagram's file; a diagram
    forgets by `fading`. `combat` is as `--combat` takes it, and `traces` a folder that `play` recorded.
    `detector` is as `Perception` takes it.
    """

    def __init__(
        self,
        profile: Profile,
        rules: str | Path | Source = "goal",
        brain: str | Path | Brain | None = None,
        seed: int = 0,
        frozen: bool = False,
        radio: Radio | None = None,
        chooser: str | Path = "matrix",
        fading: float = 1.0,
        combat: str | Path | Combat = "scripted",
        traces: str | Path | TraceLibrary | None = None,
        detector: Choice = None,
    ) -> None:
        if not 0 < fading <= 1:
            raise InputError(f"fading is a factor above 0 and up to 1, not {fading}")
        self.profile, self._seed, self._frozen = profile, seed, frozen
        self._source = Folder(rules) if isinstance(rules, str | Path) else rules
        self._brain_file = Path(brain) if isinstance(brain, str | Path) and str(brain) != NONE else None
        if not isinstance(brain, Brain):
            brain = Brain.to_start(brain, self._source.path if isinstance(self._source, Folder) else None)
        if self._brain_file and self._brain_file.parent.is_dir() and not frozen:
            with claim(self._brain_file):
                pass
        self.brain = brain.copy() if frozen else brain
        self._chooser, self._fading = prepare_chooser(chooser, self.brain, profile), fading
        self.combat = combat if isinstance(combat, Combat) else Combat.load(combat, profile)
        self._traces = TraceLibrary(load_traces(traces)) if isinstance(traces, str | Path) else traces
        self._detector = detector if is_cascade(detector) else open_finder(detector, profile, plays=True)
        self._handset = radio.join() if radio else None
        self._begin_episode()
        self.percepts = Percepts()
        self.decisions: list[Decision] = []
        """Those made during the latest `act` or `end_episode`."""
        self.journal, self._episode_over, self._dead = Journal(), False, False
        self._open_eyes(self.brain.levels)
        self.book = Rulebook(self.journal, self.body.knowledge, seed)
        self._take_rules()
        if not self.book.rules:
            faults = "\n".join(map(str, self.book.faults.values())) or "no .lua file in plans/ or reflexes/"
            raise InputError(
                f"{rules if isinstance(rules, str | Path) else 'the rule set'} has no usable rule:\n{faults}"
            )
        self._make_layers()
        if profile.motion.latency:  # only a game that does not wait has any
            warm_up(profile)

    def act(self, frame: Frame, override: Controls | None = None) -> Controls:
        """Look at a frame and decide. With `override`, someone else has the controls and the bot only watches."""
        if self._episode_over:
            self._begin_next_episode()
        if self._source.poll():
            self._take_rules()
        self._see(frame, self.body.sent)
        if override:
            self._layers[0].suspend("a person")
        self._context.actions_left, self.body.notes.route = ACTIONS_A_TICK, None
        tap: dict[str, Any] = {self.profile.respawn: not getattr(self.body.sent, self.profile.respawn)}
        own = Controls(**tap) if self._dead else Controls() if self.perception.estimator.stunned else None
        self.body.sent = override or own or self._layers[0].activate() or Controls()
        self.decisions = self.journal.drain()
        return self.body.sent

    def watch(self, frame: Frame) -> None:
        """Look at a frame of someone else's play, whose controls are not known."""
        if self._episode_over:
            self._begin_next_episode()
        self._see(frame, None)
        self.decisions = self.journal.drain()

    def end_episode(self, frame: Frame) -> None:
        """Take the last frame, grade what is running, and keep what was learned."""
        if self._episode_over:
            return
        self._see(frame, self.body.sent)
        for layer in self._layers:
            layer.conclude(died=False)
        self.book.explain_idle()
        self.decisions, self._episode_over = self.journal.drain(), True
        if self._handset:
            self._handset.clear()
        if not self._frozen:
            self.chooser.teach(self.brain)
            self.brain.levels = self.perception.recogniser.levels_after_visit()
            self.brain.episodes += 1
            if self._brain_file:
                with claim(self._brain_file):
                    self.brain.save(self._brain_file)

    def forget(self, brain: Brain) -> None:
        """Between episodes: go back to a copy of `brain`, as if no episode had been played since."""
        self.brain = brain.copy()
        prepare_chooser(self._chooser, self.brain, self.profile)
        self.book.pardon()

    def __getstate__(self) -> dict[str, Any]:
        """A running rule cannot be copied, so it is cut short. A copy writes no brain file."""
        for layer in self._layers:
            layer.cut("the bot was copied")
        return vars(self) | {"_brain_file": None}

    @property
    def intention(self) -> Intention | None:
        """The rule that has the controls."""
        return next((layer.intention for layer in self._layers if layer.intention), None)

    def _see(self, frame: Frame, sent: Controls | None) -> None:
        frame = checked_time(frame)
        gap = frame.time - self.percepts.time if self.perception.world.frame else 0.0
        if gap > 0:  # expect the longer of recent gaps: steering too gently is safer than overshooting
            self.body.elapsed = min(max(gap, 0.8 * self.body.elapsed), 0.25)
        if not self._dead:
            self.percepts = self.perception.see(frame, sent)
            if self.perception.journeys.reborn:
                for layer in self._layers:
                    layer.conclude(died=True)
                self._live_again(frame)
        elif self._shows_life(numbers := self.perception.read(frame)):
            self._live_again(frame)
        else:
            self.percepts = replace(
                self.percepts, time=frame.time, objects=(), timings={}, velocity=(0.0, 0.0), **numbers
            )
        self._dead = self._dead or self.percepts.health == 0
        self.journal.time = frame.time
        for layer in self._layers:
            layer.revise(self.percepts)
        if self._dead:
            for layer in self._layers:
                layer.conclude(died=True)

    def _shows_life(self, numbers: dict[str, Any]) -> bool:
        """Where the dead have no digits, the scene behind may pass for some. A new life has ammunition too."""
        shown = self.profile.hud.numbers
        doubtful = "ammo" in shown and shown["health"].hides_zero and self.profile.hud.overlaid
        return bool(numbers["health"] and (numbers["ammo"] or not doubtful))

    def _live_again(self, frame: Frame) -> None:
        """Somewhere else, or from the start: the map becomes a memory."""
        self._social.respawn()
        self._begin_life(self.perception.recogniser.levels_after_visit())
        self.percepts = self.perception.see(frame)

    def _open_eyes(self, levels: list[KnownLevel]) -> None:
        parts = [new for new in levels if new not in self.brain.levels]
        self.perception = Perception(self.profile, levels, parts, self._detector)
        knowledge = KnowledgeBase(self.perception, self._social, self._traces)
        self.body = Body(self.perception, knowledge, self._rng)
        self.body.tactic, self.body.trigger.waver = self.combat.tactic(), 0.0 if self.combat.limited else None
        self._episode_over = self._dead = False

    def _make_layers(self) -> None:
        self._context = Context(self.book, self.body, self.journal, self.brain.matrix, not self._frozen, self.runs)
        planning = PlanningLayer(self._context, cooperative := CooperativeLayer(self._context), self.chooser)
        self._layers: list[Layer] = [BehaviourLayer(self._context, planning, Chooser()), planning, cooperative]

    def _begin_episode(self) -> None:
        self._social, self._rng = SocialModel(self._handset), random.Random(f"bot {self._seed}")
        self.runs: list[Run] = []
        """What the matrix has learned from in this episode."""
        plain = {"matrix": Chooser, "random": RandomChooser}.get(self._chooser)
        self.chooser = plain() if plain else DiagramChooser(self.brain, self._fading)

    def _begin_next_episode(self) -> None:
        self._seed += 1
        self.journal.turn_page()
        self._begin_episode()
        self._begin_life(self.brain.levels)

    def _begin_life(self, levels: list[KnownLevel]) -> None:
        self._open_eyes(levels)
        self.book.restart(self.body.knowledge, self._seed)
        self._note_priorities()
        self._make_layers()

    def _take_rules(self) -> None:
        self.book.update(self._source.files)
        self._note_priorities()

    def _note_priorities(self) -> None:
        matrix = self.brain.matrix
        matrix.loland = self.book.learning == "loland"
        for rule in self.book.learners():
            matrix.priorities[rule.name] = rule.priority
            if not self._frozen:
                matrix.revise(rule.name, rule.version)
