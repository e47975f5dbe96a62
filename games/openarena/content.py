"""What the stock game holds."""

from ...contract.errors import InputError, unknown

UNITS = 32
"""Map units in a metre."""
MAPS = (
    "aggressor", "am_galmevish", "am_galmevish2", "am_lavaarena", "am_spacecont", "am_underworks", "am_underworks2",
    "blitzkrieg3", "ce1m7", "czest1dm", "czest1tourney", "dm4ish", "dm6ish", "fan", "islanddm", "kaos", "kaos2",
    "mlca1", "oa_dm1", "oa_dm2", "oa_dm3", "oa_dm4", "oa_dm5", "oa_dm6", "oa_dm7", "oa_koth1", "oa_koth2", "oa_minia",
    "oa_pvomit", "oa_rpg3dm2", "oa_shine", "oa_shouse", "pul1duel-oa", "pxlfan", "q3dm6ish", "sleekgrinder", "slimefac",
    "suspended", "wrackdm17",
)  # fmt: skip
"""Those made for deathmatch."""
TEAM_MAPS = (
    "am_lavactf", "am_mckinleyish2", "am_thornish", "cbctf1", "ctf_compromise", "ctf_gate1", "ctf_inyard", "czest2ctf",
    "czest3ctf", "delta", "hydronex", "hydronex2", "oa_bases3", "oa_bases5", "oa_bases7", "oa_ctf2", "oa_ctf4ish",
    "oa_reptctf11", "oa_spirit3", "oa_thor", "oasago2", "ps37ctf", "ps9ctf", "pul1ctf",
)  # fmt: skip
"""These serve only for lessons."""
DEFAULT_MAP = "oa_dm1"
BOTS = (
    "Sarge", "Major", "Grunt", "Gargoyle", "Skelebot", "Beret", "Penguin", "Merman", "Sergei", "Tony", "Liz", "Kyonshi",
    "Assassin", "Grism", "Ayumi", "Headcrash", "Broadklin", "Metalbot", "S_Marine", "Andriy", "Morgan", "Cyber-Garg",
    "Ghost", "Jenna", "Neko", "Arachna", "Sorceress", "Angelyss", "Dark", "Murielle", "Nekoyss", "Tanisha", "Rai",
)  # fmt: skip
ITEMS = {
    number: kind
    for kind, numbers in {
        "armor": (1, 2, 3), "health": (4, 5, 6, 7), "weapon": (*range(8, 18), 49, 50, 51),
        "ammo": (*range(18, 26), 39, 40, 41), "powerup": range(26, 34),
    }.items()
    for number in numbers
}  # fmt: skip
"""Kinds, by their place in the game's list of items."""


def stock_map(name: object) -> str:
    """Only a known name ever reaches the game's console."""
    if (plain := str(name).strip().lower()) not in MAPS:
        raise InputError(unknown("OpenArena map", str(name), MAPS))
    return plain


def check_size(size: tuple[int, int]) -> None:
    if not (160 <= size[0] <= 1920 and 3 * size[0] == 4 * size[1]):
        raise InputError(f"OpenArena's HUD needs a size of 4:3, from 160x120 to 1920x1440, not {size[0]}x{size[1]}")
