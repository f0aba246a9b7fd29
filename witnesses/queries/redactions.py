"""Which cases an expungement flagged for redaction, and where they name the person."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from accounts.acts import Act
from ledger import queries as ledger
from ledger.redaction import BLOCK
from ledger.refusals import Conflict, Invalid
from mugshots.core.names import NameMatcher
from mugshots.events.orders import CaseNote
from mugshots.models import Order
from witnesses.events.redactions import TextRedacted
from witnesses.models import Case, WitnessSession
from witnesses.queries.access import every, find
from witnesses.queries.typed_text import Passage, Subject, passages

# Characters shown on either side of a mention.
CONTEXT = 120
MOST_WORDS, LONGEST_WORD = 100, 200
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


def flag_under(department: UUID, subject: UUID, reference: str) -> Flag:
    """An order that flagged nothing here, or was settled, can still cover a nickname."""
    for flag in flags_due(department, subject):
        if flag.reference == reference:
            return flag
    carried_out = Order.objects.filter(department=department, kind=Order.Kind.EXPUNGED)
    if not carried_out.filter(reference=reference).exists():
        raise Conflict("No expungement has this reference.", field="reference")
    return Flag(subject, reference, [])


def matcher_for(flag: Flag, typed: list[Passage], words: Collection[str] = ()) -> NameMatcher:
    """`words` are further names of the person, which a supervisor knows."""
    texts = {(each.envelope.position, each.path): each.text for each in typed}
    flagged = (texts[position, path][start:end] for position, path, start, end in flag.spans)
    # Another order may have blacked out part of it since.
    return NameMatcher(
        names=[part for each in flagged for part in each.split(BLOCK)], phrases=words
    )


def mentions(subject: Subject, flag: Flag, words: Collection[str] = ()) -> list[Mention]:
    """In all of the text as it stands now, and not only what was there to be flagged."""
    typed = passages(subject)
    matcher = matcher_for(flag, typed, checked_words(words))
    first: dict[str, Passage] = {}
    for passage in typed:
        first.setdefault(passage.text, passage)
    return [Mention(each, *span) for text, each in first.items() for span in matcher.find(text)]


def checked_words(words: Collection[str], field: str = "words") -> list[str]:
    """Further words to hide, each once."""
    found = list(dict.fromkeys(filter(None, (" ".join(word.split()) for word in words))))
    if len(found) > MOST_WORDS or any(len(word) > LONGEST_WORD for word in found):
        raise Invalid(
            f"Give at most {MOST_WORDS} words or phrases, of up to {LONGEST_WORD} characters.",
            field=field,
        )
    for word in found:
        if not NameMatcher(phrases=[word]).find(word):
            raise Invalid(f"“{word}” is too short to look for. Add a word beside it.", field=field)
    return found
