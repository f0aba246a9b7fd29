"""Blacking an expunged person's name out of a case, mention by mention."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID, uuid4

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger import redaction
from ledger.models import Envelope
from ledger.refusals import Conflict, Invalid
from ledger.registry import Value
from mugshots import journal
from witnesses.events.redactions import TextRedacted
from witnesses.limits import checked_text
from witnesses.models import Case, WitnessSession
from witnesses.queries import redactions
from witnesses.queries.typed_text import Subject, passages, rows_of

AGAIN = "Decided before the installation was restored from a backup."


class Journalled(Value):
    """A redaction as the journal keeps it for a restore: offsets, and never words."""

    id: UUID
    subject: UUID
    removed: int
    kept: int
    # An event's hash, a path in its payload, and the characters blacked out there.
    places: tuple[tuple[str, str, tuple[int, ...]], ...]


@operation(Right.SEAL)
def redact(
    act: Act,
    *,
    subject: UUID,
    reference: str,
    black_out: Collection[str],
    keep: Collection[str] = (),
    reason: str = "",
    words: Collection[str] = (),
) -> UUID:
    """Decide each mention that the order flagged, by its id. `reason` says why any is kept.

    `words` are nicknames and misspellings, whose mentions are then among those to decide.
    """
    row = redactions.find_subject(act, subject)
    journal.require_intact(act.department.id)
    flag = redactions.flag_under(act.department.id, row.id, reference)
    found = redactions.mentions(row, flag, words)
    if not (flag.spans or found):
        raise Conflict("No text here is waiting for redaction under this order.")
    if sorted([*black_out, *keep]) != sorted(mention.id for mention in found):
        raise Conflict("Each mention needs exactly one decision. Read the list of them again.")
    typed, reason = passages(row), checked_text(reason, "reason", required=bool(keep))
    if redactions.matcher_for(flag, typed, words).find(reason, spare_ordinary=True):
        raise Invalid("This is kept for good, so leave the name out.", field="reason")
    by_text: dict[str, set[int]] = defaultdict(set)
    for mention in found:
        if mention.id in black_out:
            by_text[mention.passage.text].update(range(mention.start, mention.end))
    places = tuple(
        (each.envelope.hash.hex(), each.path, tuple(sorted(by_text[each.text])))
        for each in typed
        if each.text in by_text
    )
    made = Journalled(
        id=uuid4(), subject=row.id, removed=len(black_out), kept=len(keep), places=places
    )
    _carry_out(act, row, made, reference, reason)
    entry = journal.JournalEntry(
        department=act.department.id,
        reference=reference,
        at=act.at,
        records=(),
        hashes=(),
        redaction=made.model_dump_json(),
    )
    journal.add(act.department.id, [entry])
    return subject


def redact_again(act: Act, entry: journal.JournalEntry) -> None:
    """After a restore, under the lock. Text that the backup predates is not there to redact."""
    made, department = Journalled.model_validate_json(entry.redaction), act.department.id
    own = {"department": department, "id": made.subject}
    subject = Case.objects.filter(**own).first() or WitnessSession.objects.filter(**own).first()
    done = redactions.redactions_made(department, stream=made.subject)
    if subject and made.id not in [event.id for _, _, event in done]:
        _carry_out(act, subject, made, entry.reference, AGAIN)


def _carry_out(act: Act, subject: Subject, made: Journalled, reference: str, reason: str) -> None:
    wanted = {(hash, path): set(places) for hash, path, places in made.places}
    changes: dict[Envelope, dict[str, str]] = defaultdict(dict)
    for each in passages(subject):
        if places := wanted.get((each.envelope.hash.hex(), each.path)):
            changes[each.envelope][each.path] = redaction.blacked_out(each.text, places)
    event = TextRedacted(
        id=made.id, reference=reference, removed=made.removed, kept=made.kept, reason=reason
    )
    act.append(subject.id, event)
    redaction.black_out(act.stamp, changes, order=reference, rows=rows_of(subject))
