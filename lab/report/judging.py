"""The table at the end of a judging game (Schrum, Karpov and Miikkulainen 2011, section I)."""

from collections.abc import Collection, Sequence

from ..run.episode import Result
from .tables import Table, percent


def humanness(results: Sequence[Result], players: int, people: Collection[int]) -> Table:
    """A rating is the share of verdicts that said human. Only people's count; bots' are listed beside it."""
    verdicts, rows = [verdict for result in results for verdict in result.verdicts], []
    for seat in range(players):
        theirs, bots = (
            [human for judge, judged, human in verdicts if judged == seat and (judge in people) == by_people]
            for by_people in (True, False)
        )
        rating = percent(sum(theirs) / len(theirs) if theirs else None, 0)
        counts = (f"{sum(given)} of {len(given)}" for given in (theirs, bots))
        rows.append((seat + 1, "person" if seat in people else "bot", rating, *counts))
    return Table("Humanness", ("player", "is", "humanness", "judged human by people", "by bots"), rows)
