"""Linking cases, and carrying a witness from one into another."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Q

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from mugshots.core.keys import folded
from witnesses.events.links import CasesLinked, CasesUnlinked, WitnessCarried, WitnessRecognised
from witnesses.models import Case, Witness, WitnessSession
from witnesses.queries.access import find
from witnesses.queries.links import linked_cases, links_of, records_of
from witnesses.queries.obstacles import Obstacle, if_closed, refuse
from witnesses.queries.redactions import flags_due
from witnesses.terms import CLOSED

MAX_LINKS = 100


@operation(Right.WORK_CASES)
def link_cases(act: Act, *, case: UUID, other: UUID) -> UUID:
    """Either may be closed, since a series often comes to light late. Returns the case."""
    pair = find(act, Case, case), find(act, Case, other)
    if case == other:
        raise Invalid("A case cannot be linked to itself.", field="other")
    if linked_cases(act, case).filter(id=other).exists():
        raise Conflict("These cases are already linked.", field="other")
    if any(linked_cases(act, each.id).count() >= MAX_LINKS for each in pair):
        raise Conflict(f"A case can be linked to at most {MAX_LINKS} others.", field="other")
    act.create(CasesLinked(first=case, second=other))
    return case


@operation(Right.WORK_CASES)
def unlink_cases(act: Act, *, case: UUID, other: UUID) -> UUID:
    """A witness who was carried stays one person, because they have still seen what they saw."""
    pair = [find(act, Case, id).id for id in (case, other)]
    link = links_of(act, case).filter(first__in=pair, second__in=pair, removed=False).first()
    if link is None:
        raise Conflict("These cases are not linked.")
    act.append(link.id, CasesUnlinked())
    return case


@operation(Right.WORK_CASES)
def carry_witness(act: Act, *, witness: UUID, case: UUID, same_as: UUID | None = None) -> UUID:
    """Returns their record in `case`. `same_as` is that record, if they were added to it before."""
    source, target = find(act, Witness, witness), find(act, Case, case)
    refuse(if_closed(target))
    if records_of(witness).filter(case=case).exists():
        raise Conflict("This witness is already in the case.", field="witness")
    if not linked_cases(act, case).filter(id=source.case_id).exists():
        raise Conflict("Link the two cases first.", field="witness")
    if same_as:
        refuse(_recognition_obstacles(source, _listed_in(act, target, same_as)))
        return act.append(same_as, WitnessRecognised(source=witness))
    if folded(source.name) in map(folded, target.witnesses.values_list("name", flat=True)):
        raise Conflict(
            "This case already has a witness of that name. If it is the same person, say so. "
            "If not, edit one of the names to tell them apart.",
            field="same_as",
        )
    if flags_due(act.department.id, source.case_id):
        # The order flagged that case alone, so a copy made now would escape it.
        raise Conflict(
            f"Text in {source.case} may name a person who was expunged. "
            "A supervisor must redact it first.",
            field="witness",
        )
    return act.create(WitnessCarried(case=case, source=witness, details=source.details))


def _listed_in(act: Act, case: Case, witness: UUID) -> Witness:
    row = find(act, Witness, witness)
    if row.case != case:
        raise Invalid("Choose a witness of the case that they are carried into.", field="same_as")
    return row


def _recognition_obstacles(one: Witness, other: Witness) -> Iterator[Obstacle]:
    ours, theirs = records_of(one.id), records_of(other.id)
    if ours.filter(case__in=theirs.values("case")).exists():
        yield Obstacle("These two are different witnesses in another case.")
    # An open session chose its photos without knowing what the other record had seen.
    either = WitnessSession.objects.filter(Q(witness__in=ours) | Q(witness__in=theirs))
    if either.exclude(stage__in=CLOSED).exists():
        yield Obstacle("This witness has an open session. Finish or abandon it first.")
