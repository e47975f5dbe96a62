"""Place, height, yaw and pitch by sight. The controls that were sent only say where to start looking."""

import math

import numpy as np

from ...contract import Controls, Profile
from ...world.atlas import World
from ...world.floors import floor_near
from ...world.geometry import Placement, Point, placed
from ...world.squares import Step
from ..camera import LEVEL, Viewpoint
from ..observation import Observation
from .anchor import Anchor
from .compass import DIRECTIONS, consult
from .contact import slide
from .continuity import Continuity, Pair
from .corners import Move, Witness
from .fitting import TURN_STEP, Fit, Guess, carried, fit_all, fit_best, fit_walls, floor_offset, improve
from .flight import Flight
from .lateness import likeliest
from .motion import Backlog, predict, wanted_velocity
from .movers import STANDING, Movers
from .picture import Before, Overlap, Shot, misfit, overlap
from .planes import plane_points
from .reckoning import Reckoner, Turns
from .regaining import Regainer
from .scan import take_scan
from .stride import Stride
from .tilting import Tilting

LONGEST_STEP, LONGEST_GAP, SHOVE_PRICE, ARRIVING = 0.25, 3.0, 0.25, 0.7
OVERCONFIDENCE, LEAST_WANDER = 10.0, 0.0005
"""The fit treats its rays as independent and its map as true, so it understates how far the heading may stray."""
LATE_PRICE = 0.01
"""The share of the matches that a turn must explain besides, to be taken for later or sooner than the last."""
UNEVEN = 0.5
"""The share of a surprise that is believed, in a game whose steps do not keep time with its frames."""
CLEARLY = 0.9
"""The share of a frame's planes that the last one shows too, as a rule."""
HELD = 0.0085
"""Metres of looseness under which walls alone settle the pose."""
AS_TOLD, BOBBING = 0.08, 3.0
"""Metres of surprise, and metres a second up or down, that are usual for a body that runs on open floor."""
SINKING, RETURN = 0.6, 0.7
"""Metres from the mapped floor within which the height is drawn back; and metres a second, which a lift outruns."""


class PoseEstimator:
    def __init__(self, profile: Profile, world: World) -> None:
        self._motion, self._tilts, self._world = profile.motion, profile.view.tilts, world
        self.eye = Viewpoint(0.0, 0.0, 0.0, 0.0)
        self.velocity = self.surprise = (0.0, 0.0)
        """The second is how far the last frame's place lay from where the controls should have led."""
        self.climb = self.owed = 0.0
        """Metres a second upwards; and degrees of turn sent but not yet seen."""
        self.turn_held, self._flight = 0, Flight(profile.motion)
        self.continuity = Continuity(profile.view)
        self.scan = np.zeros(0)
        self._last: tuple[Shot, Viewpoint] | None = None
        self._time = self._spin = self._yaw_variance = self._pace = 0.0
        self._arrived_at = self._stunned_until = -math.inf
        self.stride: Stride | None = None
        """Needed only without depth."""
        self._reckoner, self._coasted, self._bob = Reckoner(profile.motion), 0.0, 0.0
        self._anchor, self._regainer, self._backlog = Anchor(), Regainer(), Backlog(profile.motion.input_lag)
        self._swing = (0.0, 0.0, 0.0)
        """The time, speed and bob of the last frame that fitted."""
        self._directions, self.movers = np.zeros((DIRECTIONS, 2)), Movers(world)
        self._witness, self.tilting = Witness(), Tilting(profile.motion, self._backlog)

    @property
    def unsure(self) -> bool:
        return self.continuity.unsure

    @property
    def stunned(self) -> bool:
        """Whether the body has just been carried off, and would not obey."""
        return self._time < self._stunned_until

    @property
    def airborne(self) -> bool:
        return self._flight.airborne

    @property
    def waiting(self) -> list[Controls]:
        """Those that were sent, and are yet to take effect."""
        return self._backlog.waiting

    @property
    def last_sure(self) -> Viewpoint:
        return self._last[1] if self._last else self.eye

    def put(self, eye: Viewpoint, carried: bool) -> None:
        """The body has been `carried` elsewhere, or else its submap has been moved."""
        self.velocity = (0.0, 0.0) if carried else placed((0.0, 0.0, eye.yaw - self.eye.yaw), *self.velocity)
        self.eye, self._last = eye, (self._shot, eye)
        self.continuity.reassure()
        self._directions[:], self._yaw_variance, self._anchor, self._regainer = 0.0, 0.0, Anchor(), Regainer()
        if carried:
            self._arrived_at, self._stunned_until, self.climb = self._time, self._time + self._motion.stun, 0.0
            self._flight = Flight(self._motion)

    def bob_at(self, time: float, controls: Controls | None) -> float:
        """Metres by which the eye should be above its usual height in the next frame."""
        velocity, elapsed = self.velocity, min(time - self._time, LONGEST_STEP)
        if controls and elapsed > 0 and not self.stunned:
            velocity = self._foretell(controls, elapsed)[1]
        return self.stride.height(time, math.hypot(*velocity)) if self.stride else 0.0

    def foresees(self, controls: Controls | None) -> bool:
        """Whether the body has gone as it was told, and nothing near is likely to stop or carry it."""
        if not (controls and self._last) or controls.use or self.unsure or self.stunned or self._tilts:
            return False
        steady = math.hypot(*self.surprise) < AS_TOLD and abs(self.climb) < BOBBING
        return steady and not (self.movers.has_pushed(self._time) or self._shot.too_near)

    def update(self, seen: Observation, controls: Controls | None) -> None:
        bob, self._bob = self._bob, self.bob_at(seen.time, controls) if self.stride else 0.0
        elapsed, self._time = seen.time - self._time, seen.time
        if seen.stale:
            (x, y, yaw, z), self.velocity = self._expect(seen, controls, elapsed)
            self.eye, self._coasted = Viewpoint(x, y, z + self._bob - bob, yaw, self.eye.tilt), self._coasted + elapsed
            return
        coasted, self._coasted = self._coasted, 0.0
        lagging = controls is not None and self._motion.input_lag > 0 and not seen.scenery.guessed
        controls = self._backlog.send(controls) if controls and lagging else controls
        unaided = controls is None and self._tilts and not seen.scenery.guessed
        if not unaided:
            self._witness.miss()
        move = self._witness.move(seen.scenery, self.eye) if unaided else None
        step = min(elapsed, LONGEST_STEP)
        tilt = self.tilting.follow(seen, controls, step, move, self.unsure) if self._tilts else LEVEL
        self.scan, self._shot, self.continuity.lost = take_scan(seen.scenery, tilt), Shot(seen, tilt), False
        if self._last is None or elapsed <= 0 or self._last[0].scenery.depth.shape != seen.scenery.depth.shape:
            self.eye, self._arrived_at = self.eye._replace(tilt=tilt), self._arrived_at if self._last else seen.time
            self._last = (self._shot, self.eye)
            return
        if self.stunned and seen.fogged:
            self._last, self.turn_held = (self._shot, self.eye), 0
            return
        elapsed = self._played(controls, elapsed) if elapsed > LONGEST_STEP else elapsed
        pose, velocity = self._expect(seen, controls, elapsed)
        if controls and seen.scenery.grain:  # finer depth shows a wall's distance, and so the move
            pose, velocity = slide(self._world.floors.columns, self._shot, self.scan, self._last, pose, velocity)
        span = elapsed + coasted
        guess = self._doubt((*pose[:3], pose[3] + self._bob - bob), controls, span)
        moving = math.hypot(*velocity) > 1.5 or abs(guess.pose[2] - self.eye.yaw) > TURN_STEP
        blurred = moving and self._shot.too_near
        feet = self.eye._replace(z=self.eye.z - bob)
        self.movers.note_climb(self.climb, math.hypot(*velocity) * (not self.movers.has_pushed(seen.time)), span)
        if (steady := self.movers.steady_height(feet, guess.pose[:2], controls, seen.time, blurred)) is not None:
            guess = guess._replace(pose=(*guess.pose[:3], steady + self._bob), height=0.0)
        sent = guess.pose[2]
        guess = self._as_late(guess) if lagging else guess
        fit, shared = self._fit_unaided(move, guess, span) if unaided else self._fit(guess, controls, span)
        if lagging:
            self.owed = math.degrees(self._backlog.settle(sent - fit.pose[2]))
            misled = abs(sent - math.radians(self.owed) - guess.pose[2]) > TURN_STEP  # the fit may have stopped short
            if misled or fit.on_planes < CLEARLY or shared.compared < 40:  # then the mouse is truer than the picture
                fit = fit._replace(pose=(*fit.pose[:2], sent - math.radians(self.owed), fit.pose[3]))
        followed = move is not None and not self.unsure
        self._judge(Pair(self._shot, *self._last, fit, shared), span)
        if followed:
            self.continuity.reassure()
        if self.unsure:
            x, y, yaw, _ = (move or guess).pose
            yaw = sent - math.radians(self.owed) if lagging else yaw
            self.eye, self.velocity = Viewpoint(x, y, self.eye.z, yaw, tilt), velocity
            self.owed *= not seen.scenery.guessed
        else:
            self._accept(fit, guess, velocity, span, self.last_sure if self.stride or coasted else self.eye)
            east, north = self._regainer.correction(self.scan, self._world.floors.columns, self.eye, blurred, span)
            if (east or north) and not self.movers.by_a_door(self.eye, seen.time):  # which changes a room's shape
                self.eye = self.eye._replace(x=self.eye.x + east, y=self.eye.y + north)
            self._last = (self._shot, self.eye)

    def _as_late(self, guess: Guess) -> Guess:
        """With only so many of the turns that were sent as the picture shows."""
        assert self._last
        (last, eye), (x, y, sent, z), backlog = self._last, guess.pose, self._backlog
        backlog.note(sent - self.eye.yaw - math.radians(self.owed))
        poses, before = [(x, y, sent - owed, z) for owed in dict.fromkeys(backlog.options)], Before(last.scenery, eye)
        pose = likeliest(poses, self._shot, last, before)
        return guess._replace(pose=pose, yaw=guess.yaw + min(float(np.ptp(backlog.options)), TURN_STEP) / 2)

    def _played(self, controls: Controls | None, gap: float) -> float:
        """For how much of a gap in time the body went on, by sight: frames were lost, or else the game stood still."""
        assert self._last
        (last, eye), tick = self._last, 1 / self._motion.tick_rate

        def unlikeness(seconds: float) -> float:
            pose = (*self._foretell(controls, seconds)[0], self.eye.z)
            fit = fit_walls(self.scan, self._world.floors.columns, self._doubt(pose, controls, seconds))
            off = 0.3 * (1 - fit.on_walls) + 0.1 * math.dist(pose[:2], fit.pose[:2])
            return off + misfit(self._shot.points[-1], last.pictures[-1], Before(last.scenery, eye), fit.pose)

        return min([*np.arange(tick, min(gap, LONGEST_GAP), tick).tolist(), min(gap, LONGEST_GAP)], key=unlikeness)

    def _foretell(self, controls: Controls | None, elapsed: float) -> tuple[Placement, Point, int]:
        (x, y, _, yaw, _), (vx, vy) = self.eye, self.velocity
        if controls is None:
            return (x + vx * elapsed, y + vy * elapsed, yaw + self._spin * elapsed), self.velocity, self.turn_held
        start = (x, y, yaw + math.radians(self.owed))
        placement, velocity, held = predict(self._motion, start, self.velocity, self.turn_held, controls, elapsed)
        if self.airborne:
            return (x + vx * elapsed, y + vy * elapsed, placement[2]), self.velocity, held
        return placement, velocity, held

    def _expect(self, seen: Observation, controls: Controls | None, elapsed: float) -> tuple[Step, Point]:
        motion, hurt = self._motion, self.continuity.note_health(seen.hud.numbers.get("health"))
        if controls is None or hurt or any(wanted_velocity(motion, controls)):
            self._pace = motion.top_speed
        self._pace *= math.exp(-min(elapsed, LONGEST_STEP) / motion.lag)
        placement, velocity, self.turn_held = self._foretell(controls, elapsed)
        return (*placement, self.eye.z + self.climb * min(elapsed, LONGEST_STEP)), velocity

    def _doubt(self, pose: Step, controls: Controls | None, span: float) -> Guess:
        ticks, turned = min(span, LONGEST_STEP) * self._motion.tick_rate, abs(pose[2] - self.last_sure.yaw)
        if controls is None:
            return Guess(pose, 0.045 * ticks, 0.05 * ticks, 0.05 * ticks)
        place = (0.025 + 0.002 * math.hypot(*self.velocity)) * ticks
        return Guess(pose, place, self._motion.turn_slip * (0.02 + turned), 0.05 * ticks)

    def _fit(self, guess: Guess, controls: Controls | None, elapsed: float) -> tuple[Fit, Overlap]:
        assert self._last
        (last, eye), shot, columns = self._last, self._shot, self._world.floors.columns
        before, self._offset = Before(last.scenery, eye), math.nan
        if shot.scenery.guessed:
            return self._reckon(guess, before, self._turn_price(controls) if controls else 0.01, elapsed)
        fit = fit_walls(self.scan, columns, guess)
        shared = overlap(shot.scenery, shot.tilt, before, fit.pose)
        held = fit.looseness < HELD and fit.on_walls > 0.6 and shared.agreeing > 0.8 * shared.compared
        held &= not self._tilts  # there the walls in view may be another storey's
        held &= not (shot.scenery.grain and math.hypot(*self.velocity) < STANDING)  # the floor may be a lift's
        if held and not math.isnan(offset := self._floor_offset(fit)):
            self._offset = offset
            return fit, shared
        turning = abs(guess.pose[2] - eye.yaw) > TURN_STEP
        unclear = turning and (shot.scenery.grain or shot.scenery.mean_error)  # poor range hides a turn before a wall
        if self._pace < 0.3 and shared.unmoved > 0.95 * shared.shown and not unclear:
            yaw = eye.yaw if turning else guess.pose[2]  # at rest, whatever a texture does
            pose = (eye.x, eye.y, yaw, guess.pose[3])
            pose = carried(shot.points[-1], last.pictures[-1], before, pose) if guess.height else pose
            guess = guess._replace(pose=pose, place=1e-5)
        elif not (self._tilts and controls and self._motion.input_lag):  # planes find the move, and `_as_late` the turn
            most = min(1.3 * math.radians(self._motion.rate_after(99, True)) * elapsed, 0.8)
            shove = SHOVE_PRICE * (4 if shot.too_near else 1)  # there any move seems to fit worse than none
            prices = (self._turn_price(controls), shove) if controls else (0.01, 0.05)
            guess = improve(shot.points[-1], last.pictures[-1], before, guess, np.array([most, self.eye.yaw]), prices)
        planes = plane_points(shot.scenery, shot.tilt) if self._tilts else np.zeros((0, 3))  # only fine depth tilts
        fit = fit_all(self.scan, columns, guess, (*shot.points, planes), last.pictures, before)
        self._offset = self._floor_offset(fit)
        return fit, overlap(shot.scenery, shot.tilt, before, fit.pose)

    def _fit_unaided(self, move: Move | None, coasted: Guess, elapsed: float) -> tuple[Fit, Overlap]:
        """Stairs and tiles look the same a step on. So the body may rather have gone on as it was."""
        assert self._last
        if move:
            poses = [move.pose, (*coasted.pose[:2], move.pose[2], coasted.pose[3])]
        else:
            poses = [coasted.pose, self._fit(coasted, None, elapsed)[0].pose]
        guesses = [Guess(pose, 0.1, 0.01 if move else 0.05, 0.1) for pose in poses]
        fit, shared = fit_best(self.scan, self._world.floors.columns, guesses, self._shot, *self._last)
        self._offset = self._floor_offset(fit)
        return fit, shared

    def _reckon(self, guess: Guess, before: Before, price: float, elapsed: float) -> tuple[Fit, Overlap]:
        assert self._last
        shot, yaw = self._shot, before.eye.yaw
        (x, y, total, z), late = guess.pose, [yaw, self.eye.yaw]
        if lagging := self._motion.input_lag > 0:
            self._backlog.note(total - self.eye.yaw - math.radians(self.owed))
            total, *late = (*(total - owed for owed in self._backlog.options), yaw)
        turns = Turns(late, min(price, LATE_PRICE) if lagging else price, 2 * price)
        place = guess.place * (self._pace >= 0.3)  # at rest, whatever a texture does
        guess = guess._replace(pose=(x, y, total, z), place=place)
        pose = self._reckoner.step((shot, self._last[0]), self.scan, before.eye, guess, turns, elapsed)
        fit = fit_walls(self.scan, self._world.floors.columns, Guess(pose, 0.01, 1e-4, 0.0))
        fit = fit._replace(pose=pose, yaw_variance=self._reckoner.yaw_variance)
        return fit, overlap(shot.scenery, shot.tilt, before, fit.pose)

    def _turn_price(self, controls: Controls) -> float:
        """Even where turns are exact, a game may ignore them just after an arrival, or swing the view with a blow.

        And even where they slip, they are truer than poor range, or than coarse depth before a wall.
        """
        scenery = self._shot.scenery
        most = 0.1 if self._time < self._arrived_at + ARRIVING else 0.25 if controls.fire else 1.0
        price = min(1e-4 / self._motion.turn_slip**2, most) + 5 * scenery.mean_error * (not scenery.guessed)
        return max(price, 0.1) if self._shot.too_near else price

    def _floor_offset(self, fit: Fit) -> float:
        (x, y, yaw, z), shot = fit.pose, self._shot
        eye = Viewpoint(x, y, z, yaw, shot.tilt)
        return floor_offset(shot.scenery, self._world.floors.columns, eye, self.movers.shafts(self._time))

    def _judge(self, pair: Pair, elapsed: float) -> None:
        arriving = self._time <= self._stunned_until + self._motion.stun
        by_a_pad = self.movers.pad_near(self.eye[:3]) is not None
        self.continuity.judge(pair, self._time, elapsed, moving=self._pace > 1, by_a_pad=by_a_pad, arriving=arriving)

    def _accept(self, fit: Fit, guess: Guess, velocity: Point, elapsed: float, last: Viewpoint) -> None:
        (x, y, yaw, z), motion = fit.pose, self._motion
        (*before, bob), self._swing = self._swing, (self._time, math.hypot(*velocity), self._bob)
        if self.stride and guess.height:
            self.stride.note((before[0], before[1]), self._swing[:2], z - last.z)
        variance = self._yaw_variance + OVERCONFIDENCE * fit.yaw_variance + LEAST_WANDER**2
        standing = self._shot.scenery.grain > 0 and math.hypot(*velocity) < STANDING  # finer depth sees a floor move
        if standing and self.movers.rises_instead(last, (z - last.z) / elapsed):
            z = 2 * last.z - z
        self._spin, offset = (yaw - last.yaw) / elapsed, self._offset
        if self._shot.scenery.guessed:  # the floor in view is placed by the one underfoot, and cannot correct it
            columns, most = self._world.floors.columns, (RETURN + math.hypot(*velocity) / 2) * elapsed
            gap = floor_near(columns, x, y, z - self._bob, 1.2 * motion.step_height)[0] + self._bob - z
            offset = max(min(gap, most), -most)
        elif self.movers.is_riding(last, self._time, (z - last.z) / elapsed * standing, offset):
            offset = 0.0
        elif math.isnan(offset):  # with no floor in view, the one underfoot is the best guess
            z = max(z, self.movers.lowest(last)) if math.hypot(*velocity) < 1.5 else z
            gap = floor_near(self._world.floors.columns, x, y, z, SINKING)[0] - z
            offset = max(min(gap / 4, RETURN * elapsed), -RETURN * elapsed)
        if motion.input_lag and self._shot.scenery.guessed:
            self.owed = math.degrees(self._backlog.settle(guess.pose[2] - yaw))
        yaw, self._yaw_variance = consult(self._directions, self.scan, yaw, variance)
        rise = z + offset * (abs(offset) < 0.12 and not self._shot.scenery.guessed) - last.z - self._bob + bob
        self.climb = max(min(rise / elapsed, 30.0), -40.0) * (not self.continuity.blind_for)
        if self._tilts:
            within = 0.15 + abs(self.climb) * elapsed / 2 if self.airborne else 0.8
            grounded = floor_near(self._world.floors.columns, x, y, z, within)[0] != z
            self._flight.follow(None if self.continuity.blind_for else self.climb, grounded, elapsed)
            self.climb = self._flight.climb
        self.eye, self.surprise = (
            Viewpoint(x, y, z + offset, yaw, self._shot.tilt),
            (x - guess.pose[0], y - guess.pose[1]),
        )
        if (scenery := self._shot.scenery).guessed:
            east, north = self._anchor.correction(self.scan, self._world.floors.columns, self.eye, self._reckoner.slack)
            self.eye = self.eye._replace(x=x + east, y=y + north)
        trust = 1.0 / (1 + 2 * scenery.grain + 100 * scenery.mean_error) / elapsed  # poor range makes it jitter
        trust *= UNEVEN if motion.latency and not self.airborne else 1.0
        push = self._reckoner.push if scenery.guessed else (trust * self.surprise[0], trust * self.surprise[1])
        vx, vy = velocity[0] + push[0], velocity[1] + push[1]
        excess = max(math.hypot(vx, vy) / ((4.0 if self.airborne else 1.5) * motion.top_speed), 1.0)
        self.velocity = (vx / excess, vy / excess)
