"""Linked cases, and the witnesses whom they share."""

from uuid import UUID

from django.db.models import Q, QuerySet, Subquery

from accounts.acts import Act
from witnesses.models import Case, CaseLink, Witness
from witnesses.queries.access import every, hidden_cases


def records_of(witness: UUID) -> QuerySet[Witness]:
    """This one, and the same person's in every other case. Rule 14 ignores who may see those."""
    own = Witness.objects.filter(id=witness).values("individual")
    return Witness.objects.filter(individual=Subquery(own))


def records_in(case: UUID) -> QuerySet[Witness]:
    """The same for all of a case's witnesses."""
    own = Witness.objects.filter(case=case).values("individual")
    return Witness.objects.filter(individual__in=own)


def links_of(act: Act, case: UUID) -> QuerySet[CaseLink]:
    """Those, removed ones too, whose cases this user may both see."""
    hidden = hidden_cases(act)
    own = CaseLink.objects.filter(Q(first=case) | Q(second=case), department=act.department)
    return own.exclude(first__in=hidden).exclude(second__in=hidden)


def linked_cases(act: Act, case: UUID) -> QuerySet[Case]:
    return every(act, Case).filter(id__in=_linked_to(case)).order_by("position")


def series_of(case: UUID) -> set[UUID]:
    """The case, those linked to it and those that share a witness with it, restricted or not."""
    related = _linked_to(case).union(records_in(case).values_list("case"))
    return {case, *(id for (id,) in related)}


def carriable(act: Act, case: UUID) -> QuerySet[Witness]:
    """The witnesses of linked cases who are not yet in this one, each once."""
    others = Witness.objects.filter(case__in=linked_cases(act, case))
    absent = others.exclude(individual__in=Witness.objects.filter(case=case).values("individual"))
    # An open case's record is preferred, so that nothing leaves a restricted case needlessly.
    once = absent.order_by("individual", "case__restricted", "position").distinct("individual")
    return Witness.objects.filter(id__in=once.values("id")).order_by("position")


def _linked_to(case: UUID) -> QuerySet:
    standing = CaseLink.objects.filter(removed=False)
    return (
        standing.filter(first=case)
        .values_list("second")
        .union(standing.filter(second=case).values_list("first"))
    )
