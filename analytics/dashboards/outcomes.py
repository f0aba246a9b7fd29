"""Hits, misses, false alarms, correct rejections and non-retrievals (Lee & Whalen, §1.2)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import (
    COUNT,
    PERCENT,
    Bars,
    Cell,
    Column,
    Lines,
    Panel,
    headlines,
    nothing_yet,
)
from analytics.dashboards.viewings import by_period, no_truth, share, viewings
from analytics.sql_aggregates import counts
from analytics.terms import KNOWN, Identification, RetrievalOutcome, Undecided

HIT, MISS, FALSE_ALARM, REJECTION, UNDECIDED = KNOWN
OPEN_PICK = Identification.OPEN_PICK
UNRESOLVED = (OPEN_PICK, Identification.OPEN_NO_PICK)
ALL, PICKS = Identification.values, (HIT, FALSE_ALARM, OPEN_PICK)
NOT_SHOWN = [standing for standing in RetrievalOutcome if standing != RetrievalOutcome.SHOWN]
ABANDONED = "abandoned"
MEANINGS: dict[Identification | Undecided, str] = {
    HIT: "Picked the target",
    MISS: "Saw the target and rejected the photos",
    FALSE_ALARM: "Picked someone else",
    REJECTION: "Never saw the target and rejected the photos",
    Undecided.CANNOT_SAY: "Rejected no page, or could not say on the target’s",
    Undecided.UNANSWERED: "Stopped without answering any page, or the target’s",
    Undecided.SIMILAR: "Marked a photo as similar, and rejected none",
}


def panels(scope: DashboardFilters) -> list[Panel]:
    daily: dict[date, Counter[str]] = defaultdict(Counter)
    total = Counter[str]()
    # A study's drills show no photos, so they have ranks and no outcomes.
    seen = viewings(scope).filter(photos__gt=0)
    undecided = Counter[str]()
    for day, outcome, standing, how, count in counts(
        seen, "day", "outcome", "standing", "undecided"
    ):
        undecided[how] += count
        if outcome == UNDECIDED:
            total[how] += count
        daily[day][outcome or ABANDONED] += count
        daily[day][standing] += count
        total[outcome or ABANDONED] += count
        total[standing] += count
    if not any(total[name] for name in ALL):
        nothing = (
            "No finished viewing matches these filters. Figures appear as soon as a witness has "
            "looked at photos. Field cases and drills are counted apart: try the other source."
        )
        return [nothing_yet("summary", "At a glance", nothing)]
    periods = by_period(daily, known=sum(total[name] for name in KNOWN))
    found = [
        _summary(scope, total, undecided),
        _witnesses(scope, total),
        _non_retrievals(scope, total),
    ]
    return [*found, *([] if scope.drills else _bounds(total)), _trend(scope, periods)]


def _summary(scope: DashboardFilters, total: Counter[str], undecided: Counter[str]) -> Panel:
    known = "of viewings whose truth is known"
    rows: list[list[Cell]] = [
        [
            "Viewings",
            sum(total[name] for name in ALL),
            f"Ended with an outcome. Abandoned without one: {total[ABANDONED]:,}."
            + "".join(f" {how.label}: {undecided[how]:,}." for how in Undecided if undecided[how]),
        ],
        ["Hits", share(total, [HIT], KNOWN), f"{MEANINGS[HIT]}, {known}."],
        ["False alarms", share(total, [FALSE_ALARM], KNOWN), f"{MEANINGS[FALSE_ALARM]}, {known}."],
        [
            "Non-retrievals",
            share(total, NOT_SHOWN, RetrievalOutcome.values),
            "The target was never shown, of viewings whose target is known.",
        ],
    ]
    if not scope.drills:
        meaning = "No truth independent of the pick, of all viewings."
        rows.append(["Unresolved", share(total, UNRESOLVED, ALL), meaning])
    return headlines("summary", "At a glance", rows)


def _witnesses(scope: DashboardFilters, total: Counter[str]) -> Panel:
    known = any(total[name] for name in KNOWN)
    return Panel(
        "outcomes",
        "What the witness did",
        "Of viewings whose truth is known. A miss and a correct rejection both need the answer "
        "“None of these”: the first saw the target, and the second did not. A pick that was "
        "independently excluded is a false alarm.",
        [
            Column("outcome", "Outcome"),
            Column("count", "Viewings", COUNT),
            Column("rate", "Rate", PERCENT),
            Column("definition", "Definition"),
        ],
        [
            [str(n.label), total[n], share(total, [n], KNOWN), MEANINGS[n]]
            for n in MEANINGS
            if known
        ],
        Bars(["rate"], "Share of viewings with known truth"),
        empty=no_truth(scope),
    )


def _non_retrievals(scope: DashboardFilters, total: Counter[str]) -> Panel:
    known = any(total[name] for name in RetrievalOutcome)
    return Panel(
        "non-retrievals",
        "What the search did",
        "Of viewings whose target is known, whatever the witness then did. All but the first are "
        "non-retrievals. “Not reached” was ranked, but the viewing ended first. Some causes are "
        "found only by the next nightly run.",
        [
            Column("standing", "The target was"),
            Column("count", "Viewings", COUNT),
            Column("rate", "Rate", PERCENT),
        ],
        [
            [name.label, total[name], share(total, [name], RetrievalOutcome.values)]
            for name in RetrievalOutcome
            if known and (total[name] or name != RetrievalOutcome.UNEXPLAINED)
        ],
        Bars(["rate"], "Share of viewings with a known target"),
        empty=no_truth(scope),
    )


def _bounds(total: Counter[str]) -> list[Panel]:
    columns = [
        Column("measure", "Measure"),
        Column("worst", "Worst case", PERCENT),
        Column("known", "Known truth only", PERCENT),
        Column("best", "Best case", PERCENT),
    ]
    rows: list[list[Cell]] = [
        [name, share(total, worst, among), share(total, [sure], known), share(total, best, among)]
        for name, sure, worst, best, among, known in (
            ("Hits", HIT, [HIT], [HIT, OPEN_PICK], ALL, KNOWN),
            ("False alarms", FALSE_ALARM, [FALSE_ALARM, OPEN_PICK], [FALSE_ALARM], ALL, KNOWN),
            ("Picks that are right", HIT, [HIT], [HIT, OPEN_PICK], PICKS, [HIT, FALSE_ALARM]),
        )
    ]
    about = (
        f"Out of all viewings, or all picks. An unresolved pick is never a hit, and there are "
        f"{total[OPEN_PICK]:,}: the worst case takes them all as wrong, and the best as right. "
        "Right picks are likelier to be resolved, so figures from known truth alone may flatter."
    )
    chart = Bars(["worst", "best"], "Rate")
    return [Panel("bounds", "What the unresolved cases allow", about, columns, rows, chart)]


def _trend(scope: DashboardFilters, periods: dict[str, Counter[str]]) -> Panel:
    rates: dict[Column, tuple[Sequence[str], Sequence[str]]] = {
        Column("hits", "Hits", PERCENT): ([HIT], KNOWN),
        Column("false_alarms", "False alarms", PERCENT): ([FALSE_ALARM], KNOWN),
        Column("non_retrievals", "Non-retrievals", PERCENT): (NOT_SHOWN, RetrievalOutcome.values),
        Column("misses", "Misses", PERCENT): ([MISS], KNOWN),
        Column("correct_rejections", "Correct rejections", PERCENT): ([REJECTION], KNOWN),
        Column("undecided", str(UNDECIDED.label), PERCENT): ([UNDECIDED], KNOWN),
        Column("unresolved", "Unresolved", PERCENT): (UNRESOLVED, ALL),
    }
    return Panel(
        "trend",
        "Over time",
        "The rates as defined above, by the day on which the witness session began."
        + " Recent cases have had less time to be resolved." * (not scope.drills),
        [Column("period", "Period"), *rates],
        [
            [name, *(share(tally, *terms) for terms in rates.values())]
            for name, tally in periods.items()
        ],
        Lines(["hits", "false_alarms", *["non_retrievals"] * scope.drills], "Rate"),
        wide=scope.drills,
    )
