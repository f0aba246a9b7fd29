"""Bring stored facts into line with what a replay now gives."""

from typing import Any

from django.db import migrations
from django.db.models import Q

CLOSED = ("finished", "abandoned")


def rejudge(apps: Any, schema_editor: Any) -> None:
    viewings = apps.get_model("analytics", "ViewingFact").objects
    lineups = apps.get_model("analytics", "LineupFact").objects
    sessions = apps.get_model("witnesses", "WitnessSession").objects
    showings = apps.get_model("witnesses", "Showing").objects

    waiting = sessions.filter(stage="confidence").values("id")
    for facts in (viewings, lineups):
        facts.filter(id__in=waiting).update(closed=False)
    unsure = sessions.filter(lineup__outcome="cannot_say").values("id")
    lineups.filter(id__in=unsure).update(choice="cannot_say")

    for how in ("cannot_say", "unanswered", "similar"):
        unrejected = sessions.filter(outcome=how).exclude(pages__verdict="none")
        viewings.filter(id__in=unrejected.values("id")).update(undecided=how)
    for fact in viewings.filter(outcome="miss", undecided="").iterator():
        met = showings.filter(session=fact.id, offender__in=[fact.target_id, *(fact.aliases or ())])
        verdicts = set(met.values_list("page__verdict", flat=True))
        if verdicts and verdicts <= {"cannot_say", "unanswered"}:
            viewings.filter(id=fact.id).update(undecided=min(verdicts))
    known = viewings.filter(outcome__in=["miss", "correct_rejection"])
    known.exclude(undecided="").update(outcome="undecided")

    marks = showings.filter(~Q(verdict=""), session__kind="viewing", session__stage__in=CLOSED)
    unfinished = sessions.filter(case__isnull=False).exclude(stage__in=CLOSED)
    for fact in viewings.filter(led=True, case__in=unfinished.values("case")).iterator():
        target = [fact.target_id, *(fact.aliases or ())]
        if not marks.filter(session__case=fact.case, offender__in=target).exists():
            viewings.filter(id=fact.id).update(led=False)


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0002_undecided_and_closed_sessions"),
        ("witnesses", "0004_outcomes_by_their_pages"),
    ]

    operations = [migrations.RunPython(rejudge, migrations.RunPython.noop)]
