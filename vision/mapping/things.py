"""Remembers where things were seen, and notices when they have gone."""

import math

from ...contract import Profile
from ...contract.kernels import kernel
from ...contract.things import FIXTURES, PICKUPS, Object
from ...world.atlas import World
from ...world.things import DROPPED, LASTING, SAME_PLACE, SURE, Thing
from ..camera import Viewpoint, project
from ..detect.tracking import Track
from ..observation import Observation, Scenery

CONFIRMATIONS, CONFIRMING = 2, 0.08
"""Detections, and seconds, for which a thing must be followed before it is believed. Twice as many, if guessed."""
MISSES = 12
"""Frames in which a place is plainly empty before its thing counts as gone."""
ENEMY_MEMORY, HAUNT, MOST_HAUNTS = 10.0, 8.0, 40
"""Seconds; metres within which a sighting stands for the next; and how many are kept."""
WHOLE_IN_VIEW = 4.0
"""Metres from which a thing's foot is in the frame."""


class ThingNotes:
    def __init__(self, profile: Profile, world: World) -> None:
        self._profile, self._world, self._things = profile, world, world.things
        self._restocks, self._keys = False, frozenset[str]()
        self.ignored: set[int | None] = set()
        """The ids of enemies that have turned out to be none."""

    def update(self, tracked: list[tuple[Object, Track]], seen: Observation, eye: Viewpoint) -> None:
        time, numbers = seen.time, seen.hud.numbers
        self._restocks |= numbers.get("score") is not None and numbers.get("rival_score") is not None
        for enemy in self._things.present("enemy") if seen.hud.scored else ():
            enemy.gone = True  # one that still shows is noted again at once
        for thing, track in tracked if seen.things else ():
            enough = CONFIRMATIONS * (2 if seen.scenery.guessed and thing.kind != "enemy" else 1)
            if track.hits >= enough and time - track.since > CONFIRMING and thing.id not in self.ignored:
                self._note(thing, track, time, seen.scenery.guessed)
        for colour in sorted(self._world.keys - self._keys) if self._world.frame > 1 else ():
            self._note_taken(colour, eye, time)
        self._keys, near = self._world.keys, 16 if seen.frames else 2 * self._profile.motion.reach
        for known in self._things.all:
            if known.kind == "key" and known.species in self._profile.hud.lamps:
                self._check_key(known, eye)
            elif known.gone:
                self._restock(known, time)
            elif abs(known.x - eye.x) + abs(known.y - eye.y) < near and known.kind not in FIXTURES:
                self._check(known, seen, eye)
        if seen.things:
            self._things.all = [thing for thing in self._things.all if self._worth_keeping(thing, time)]

    def _note_taken(self, colour: str, eye: Viewpoint, time: float) -> None:
        """Now it is known where that key lies, for the next life, even if it was never seen."""
        alike = [t for t in self._things.all if t.kind == "key" and t.species == colour]
        key = min(alike, key=lambda t: math.dist(t.spot[:2], eye[:2]), default=None)
        if key is None or math.dist(key.spot[:2], eye[:2]) > 3 * self._profile.motion.reach:
            key = self._things.adopt(Thing(0, "key", eye.x, eye.y, time, colour, z=eye.z))
        key.sureness, key.seen_at = 1.0, time
        for other in alike:
            other.sureness /= 1 if other is key else 2

    def _check_key(self, key: Thing, eye: Viewpoint) -> None:
        """The HUD alone says that a key is taken. One that stays unlit under the bot's feet was never there."""
        key.gone = key.species in self._world.keys
        key.misses += not key.gone and math.hypot(key.x - eye.x, key.y - eye.y) < 0.7 * self._profile.motion.reach
        key.refuted |= key.misses > MISSES

    def _restock(self, thing: Thing, time: float) -> None:
        restock = self._profile.restock
        seconds = restock.get(thing.kind) if isinstance(restock, dict) else self._restocks and restock
        if seconds and thing.kind in PICKUPS:
            thing.gone_at = time if thing.gone_at is None else thing.gone_at
            if time - thing.gone_at >= seconds:
                thing.gone, thing.gone_at, thing.misses = False, None, 0

    def _check(self, thing: Thing, seen: Observation, eye: Viewpoint) -> None:
        due = seen.frames and thing.seen_at != seen.time
        if due and thing.kind != "key" and plainly_empty(seen.scenery, eye, *thing.spot):
            thing.misses += 1 if seen.scenery.guessed else seen.frames  # a guess overlooks things that are there
        touched = (
            math.hypot(thing.x - eye.x, thing.y - eye.y) < self._profile.motion.reach and not abs(thing.z - eye.z) > 1.3
        )
        thing.misses += touched and thing.kind == "goal"  # a real one would have ended the episode
        thing.gone = thing.misses > MISSES or (touched and thing.kind in (*PICKUPS, "key"))

    def _note(self, seen: Object, track: Track, time: float, guessed: bool) -> None:
        match, headroom = None, self._profile.view.headroom  # any part of a thing may be the lowest in view
        for thing in self._things.all:
            if thing.kind == "enemy":
                if thing.id == track.id:
                    match, thing.gone = thing, seen.kind != "enemy"
            elif guessed and thing.id == track.id and thing.kind == seen.kind:  # however its range has changed
                match = thing
            elif (
                abs(thing.x - track.x) < SAME_PLACE
                and abs(thing.y - track.y) < SAME_PLACE
                and not abs(thing.z - track.z) > headroom
            ):
                if thing.kind == seen.kind and (thing.species == DROPPED) == (seen.species == DROPPED):
                    match = thing
                elif thing.id == track.id and thing.kind == "key":  # too precious to drop for a doubt
                    thing.sureness = max(thing.sureness - 1 / (20 + 20 * thing.sightings), 0.75)
                elif thing.id == track.id:  # players run through points, and may carry their tracks off
                    steadfast = guessed or thing.kind == "point"  # a guess misnames what the frame cuts
                    thing.refuted = not steadfast or thing.sightings < SURE
            elif thing.id == track.id and seen.kind == thing.kind in PICKUPS and thing.sightings < SURE:
                thing.refuted = True  # it has walked off, so it was a monster
        if seen.kind != "enemy" and seen.kind not in LASTING:
            return
        if match is None or match.kind != seen.kind:
            match = Thing(track.id, seen.kind, track.x, track.y, time, route=seen.distance, z=track.z)
            self._things.all.append(match)
        elif seen.kind == "enemy":
            self._note_stride(match, track)
        share = 1.0 if seen.kind == "enemy" else 0.4 if guessed else 0.2
        match.x, match.y = match.x + share * (track.x - match.x), match.y + share * (track.y - match.y)
        rise = share**2 * (track.z - match.z) * (seen.kind == "enemy" or seen.distance > WHOLE_IN_VIEW)
        match.z = match.z + rise if track.z >= match.z else track.z
        match.id, match.species, match.seen_at, match.misses, match.gone = track.id, seen.species, time, 0, False
        match.gone_at, match.told, match.sightings = None, False, match.sightings + 1

    def _note_stride(self, enemy: Thing, track: Track) -> None:
        """Only what runs makes a haunt. A statue would draw the hunter back to see it again."""
        enemy.moved += complex(track.x - enemy.x, track.y - enemy.y)
        haunts = self._world.haunts
        self._world.met_at = track.time if enemy.has_run else self._world.met_at
        if enemy.has_run and not (haunts and math.dist(haunts[-1], enemy.spot) < HAUNT):
            haunts[:] = [*haunts[-MOST_HAUNTS:], enemy.spot]

    def _worth_keeping(self, thing: Thing, time: float) -> bool:
        if thing.kind in LASTING and thing.species != DROPPED:
            return not thing.refuted
        return (
            not (thing.refuted or thing.gone or thing.id in self.ignored) and time - (thing.seen_at or 0) < ENEMY_MEMORY
        )


@kernel
def plainly_empty(scenery: Scenery, eye: Viewpoint, x: float, y: float, z: float) -> bool:
    """Whether the view passes through the spot, a hand above the floor."""
    cos, sin, depth = math.cos(eye.yaw), math.sin(eye.yaw), scenery.depth
    ahead, left = (x - eye.x) * cos + (y - eye.y) * sin, (y - eye.y) * cos - (x - eye.x) * sin
    u, v, away = project(
        scenery.camera, eye.tilt, ahead, left, (z - eye.z if z == z else 0.0) + 0.25 - scenery.camera.eye
    )
    if not (1 < away < 12 and 8 <= u < depth.shape[1] - 9 and 0 <= v < len(depth) - 1):
        return False
    return depth[round(v), round(u)] > away + 0.25 + 3 * scenery.error[round(u)] * away
