import numpy as np
import pytest
from helpers import CORNER
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from framebot import maps
from framebot.maps.level import WALLS
from framebot.maps.shortest import shortest_walk


@pytest.mark.parametrize("name", maps.shipped())
def test_every_shipped_map_has_a_way_to_its_goal(name):
    level = maps.load(name)
    assert all(shortest_walk(level, spawn, level.find("G")) for spawn in level.find("S"))


@pytest.mark.parametrize("seed", range(12))
def test_a_generated_map_has_a_long_route_loops_and_monsters(seed):
    level = maps.generate(seed)
    [spawn] = level.find("S")
    assert level == maps.load(f"gen:{seed}") != maps.generate(seed + 1)
    assert level.cells.shape == (21, 21)
    assert shortest_walk(level, spawn, level.find("G")) >= 40
    assert len(level.find("E")) == 6
    assert ndimage.label(level.mask(WALLS), np.ones((3, 3)))[1] - 1 >= 3


def test_the_shortest_walk_cuts_corners_and_knows_when_there_is_none():
    level = maps.parse(CORNER)
    assert 23 < shortest_walk(level, level.find("S")[0], level.find("G")) < 27
    level = maps.parse("S#G")
    assert shortest_walk(level, level.find("S")[0], level.find("G")) is None


def test_a_map_saved_on_windows_is_the_same_map(tmp_path):
    (path := tmp_path / "m.txt").write_bytes(("\ufeff; note\n\n" + CORNER.lower()).replace("\n", "  \r\n").encode())
    assert maps.load(path).rows == maps.parse(CORNER).rows


def test_moving_the_spawn_leaves_the_look():
    assert maps.parse("#S.#").checksum == maps.parse("#.S#").checksum != maps.parse("#S.1").checksum


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("###\n#S?", "m:2: unknown cell '?' in column 3"),
        ("; only\n", "empty"),
        ("." * 513, "512"),
        (".\n" * 513, "512"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(text, cause):
    with pytest.raises(maps.MapError) as error:
        maps.parse(text, "m")
    assert cause in str(error.value)


@given(st.text("#19.SGEhawC ;\r\n\t?é") | st.text())
def test_any_text_is_refused_or_survives_a_round_trip(text):
    try:
        level = maps.parse(text)
    except maps.MapError as error:
        assert str(error).startswith("map")
    else:
        assert maps.parse(level.text) == level
