"""Which cases an expungement flagged for redaction, and where they name the person."""

import re
from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from accounts.acts import Act
from ledger import queries as ledger
from ledger.blackouts import BLOCK
from mugshots.erasure import naming
from mugshots.events import CaseNote
from mugshots.models import Order
from witnesses.events import TextRedacted
from witnesses.models import Case, WitnessSession
from witnesses.queries.access import every, find
from witnesses.queries.typed_text import Passage, Subject, passages

# Characters shown on either side of a mention.
CONTEXT = 120
# An event's position, a path in its payload, and a start and an end in that text.
Span = tuple[int, str, int, int]


@dataclass(frozen=True)
class Flag:
    """The name was destroyed with the records, so only its offsets in the text say what it was."""

    subject: UUID
    reference: str
    spans: list[Span]


@dataclass(frozen=True)
class Mention:
    """In the first passage with this wording. Any later copy of the wording goes with it."""

    passage: Passage
    start: int
    end: int

    @property
    def id(self) -> str:
        return f"{self.passage.envelope.position}:{self.passage.path}:{self.start}"

    @property
    def before(self) -> str:
        cut = self.start > CONTEXT
        return "…" * cut + self.passage.text[max(0, self.start - CONTEXT) : self.start]

    @property
    def words(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def after(self) -> str:
        rest = self.passage.text[self.end :]
        return rest[:CONTEXT] + "…" * (len(rest) > CONTEXT)


def find_subject(act: Act, id: UUID) -> Subject:
    """A case, by its own id or a session's, or else a drill."""
    session = every(act, WitnessSession).filter(id=id).first()
    return (session.case or session) if session else find(act, Case, id)


def redactions_made(department: UUID, **among: UUID) -> list[tuple[UUID, int, TextRedacted]]:
    """Each after its subject and its position."""
    made = ledger.events(department).filter(type=TextRedacted.event_type, **among)
    records = filter(None, (envelope.record() for envelope in made))
    return [(r.stream, r.position, r.event) for r in records if isinstance(r.event, TextRedacted)]


def flags_due(department: UUID, subject: UUID | None = None) -> list[Flag]:
    """Oldest first. Orders with one reference are settled together."""
    named = {"mentions": [{"case": str(subject)} if subject else {}]}
    orders = Order.objects.filter(department=department, details__contains=named)
    if not (flagging := list(orders.order_by("position"))):
        return []
    settled = {(on, made.reference): at for on, at, made in redactions_made(department)}
    spans: dict[tuple[UUID, str], list[Span]] = defaultdict(list)
    for order in flagging:
        for note in map(CaseNote.model_validate, order.details["mentions"]):
            if note.case and subject in (None, note.case):
                key = note.case, order.reference
                if settled.get(key, 0) < order.position:
                    spans[key] += note.spans
    return [Flag(*key, each) for key, each in spans.items()]


def name_pattern(flag: Flag, typed: list[Passage]) -> re.Pattern[str]:
    texts = {(each.envelope.position, each.path): each.text for each in typed}
    flagged = (texts[position, path][start:end] for position, path, start, end in flag.spans)
    # Another order may have blacked out part of it since.
    words = {part.strip(" -'’") for each in flagged for part in each.split(BLOCK)} - {""}
    return naming(sorted(words, key=len, reverse=True))


def mentions(subject: Subject, flag: Flag) -> list[Mention]:
    """In all of the text as it stands now, and not only what was there to be flagged."""
    typed = passages(subject)
    pattern = name_pattern(flag, typed)
    first: dict[str, Passage] = {}
    for passage in typed:
        first.setdefault(passage.text, passage)
    whole_name = re.compile(f"{pattern.pattern}(?: {pattern.pattern})*", pattern.flags)
    return [
        Mention(passage, *match.span())
        for text, passage in first.items()
        for match in whole_name.finditer(text)
    ]
