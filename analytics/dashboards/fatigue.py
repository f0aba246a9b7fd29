"""How outcomes change with photos viewed, questions asked, delay and confidence."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from analytics.core.figures import rate
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import PERCENT, Cell, Column, Lines, Panel, nothing_yet
from analytics.dashboards.viewings import CONFIDENCE, no_truth, share, viewings
from analytics.sql_aggregates import band, counts
from analytics.terms import KNOWN, Identification

HIT, FALSE_ALARM = Identification.HIT, Identification.FALSE_ALARM
HOUR, DAY = 3600, 86_400
QUESTIONS = {0: "Under 10", 10: "10–19", 20: "20–29", 30: "30–44", 45: "45 or more"}
FIELD_DELAYS = {
    0: "Under 6 h",
    6 * HOUR: "6–24 h",
    DAY: "1–3 days",
    3 * DAY: "3–7 days",
    7 * DAY: "1–4 weeks",
    28 * DAY: "Longer",
}
DRILL_DELAYS = {0: "Under 1 min", 60: "1–5 min", 300: "5–15 min", 900: "15–30 min", 1800: "Longer"}
RATES = [Column("hits", "Hits", PERCENT), Column("false_alarms", "False alarms", PERCENT)]
PAGE, MOST_BANDS = 12, 10

Tallies = Mapping[int | None, Counter[str]]


def panels(scope: DashboardFilters) -> list[Panel]:
    known = viewings(scope).filter(outcome__in=KNOWN, photos__gt=0)
    viewed = counts(known, "outcome", "photos", "target_at")
    if not viewed:
        return [nothing_yet("cap", "Hits and false alarms", no_truth(scope))]
    delays = DRILL_DELAYS if scope.drills else FIELD_DELAYS
    bands = {"questions": QUESTIONS, "delay_seconds": delays, "confidence": CONFIDENCE}
    tallies: list[dict[int | None, Counter[str]]] = [defaultdict(Counter) for _ in bands]
    keys = (band(column, list(starts)) for column, starts in bands.items())
    for outcome, *places, count in counts(known, "outcome", *keys):
        for tally, place in zip(tallies, places, strict=True):
            tally[place][outcome] += count
    questions, delay, confidence = tallies
    since = "seeing the target" if scope.drills else "the incident"
    return [
        *_by_photos(scope, viewed),
        _against(
            "questions",
            "Questions asked",
            QUESTIONS,
            questions,
            "Skipped questions count as asked.",
        ),
        _against("delay", "Delay", delays, delay, f"The delay runs from {since} to the session."),
        _confidence(confidence),
    ]


def _by_photos(
    scope: DashboardFilters, viewed: list[tuple[str, int, int | None, int]]
) -> list[Panel]:
    """A pick ends a viewing, so rates by a viewing's own length would confuse cause and effect."""
    longest = max(photos for _, photos, _, _ in viewed)
    step = PAGE * math.ceil(longest / PAGE / MOST_BANDS)
    ended: dict[int, Counter[str]] = defaultdict(Counter)
    met: dict[int, Counter[str]] = defaultdict(Counter)
    for outcome, photos, target_at, count in viewed:
        ended[math.ceil(photos / step)][outcome] += count
        if target_at:
            met[math.ceil(target_at / step)][outcome] += count
    total = still_viewing = sum(tally.total() for tally in ended.values())
    so_far = Counter[str]()
    capped: list[list[Cell]] = []
    banded: list[list[Cell]] = []
    for number in range(1, max(ended) + 1):
        so_far += ended[number]
        capped.append([number * step, rate(so_far[HIT], total), rate(so_far[FALSE_ALARM], total)])
        banded.append(
            [
                f"{(number - 1) * step + 1}–{number * step}",
                share(met[number], [HIT], KNOWN),
                rate(ended[number][FALSE_ALARM], still_viewing),
            ]
        )
        still_viewing -= ended[number].total()
    return [
        Panel(
            "cap",
            "If viewing had stopped at…",
            "Hits and false alarms made within so many photos, of all viewings whose truth is "
            "known. Set the cap where hits level off and false alarms still climb. It is now "
            f"{scope.department.viewing_cap}.",
            [Column("photos", "Photos viewed", ",d"), *RATES],
            capped,
            Lines(["hits", "false_alarms"], "Share of viewings"),
        ),
        Panel(
            "photos",
            "Fatigue, by photos viewed",
            "Hits are out of the witnesses who met the target in that range of photos. False "
            "alarms are out of all who got as far as that range.",
            [Column("photos", "Photos viewed"), *RATES],
            banded,
            Lines(["hits", "false_alarms"], "Rate within the range"),
        ),
    ]


def _against(key: str, title: str, bands: Mapping[int, str], tallies: Tallies, note: str) -> Panel:
    return Panel(
        key,
        title,
        f"Of viewings whose truth is known. {note} These are associations, not causes.",
        [Column(key, title), *RATES],
        [
            [name, share(tallies[place], [HIT], KNOWN), share(tallies[place], [FALSE_ALARM], KNOWN)]
            for place, name in enumerate(bands.values())
        ],
        Lines(["hits", "false_alarms"], "Share of viewings"),
    )


def _confidence(tallies: Tallies) -> Panel:
    return Panel(
        "confidence",
        "Confidence against accuracy",
        "The share of picks that were right, of those whose truth is known, by the confidence "
        "stated at the time. Even a confident pick is a lead, not an identification.",
        [
            Column("confidence", "Confidence, of 100"),
            Column("accuracy", "Picks that were right", PERCENT),
        ],
        [
            [name, share(tallies[place], [HIT], [HIT, FALSE_ALARM])]
            for place, name in enumerate(CONFIDENCE.values())
        ],
        Lines(["accuracy"], "Picks that were right"),
        wide=True,
    )
