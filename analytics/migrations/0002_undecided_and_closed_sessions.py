"""New columns, and stored facts brought into line with what a replay now gives."""

from typing import Any

from django.db import migrations, models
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
        ("analytics", "0001_initial"),
        ("witnesses", "0002_suspect_files_and_lineup_outcomes"),
    ]

    operations = [
        migrations.AddField(
            model_name="lineupfact",
            name="closed",
            field=models.BooleanField(db_default=True),
        ),
        migrations.AddField(
            model_name="viewingfact",
            name="closed",
            field=models.BooleanField(db_default=True),
        ),
        migrations.AddField(
            model_name="viewingfact",
            name="undecided",
            field=models.CharField(
                choices=[
                    ("cannot_say", "Could not say"),
                    ("unanswered", "Stopped before answering"),
                    ("similar", "Only found someone similar"),
                ],
                db_default="",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="viewingfact",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("hit", "Hits"),
                    ("miss", "Misses"),
                    ("false_alarm", "False alarms"),
                    ("correct_rejection", "Correct rejections"),
                    ("undecided", "Neither picked nor rejected"),
                    ("open_pick", "Unresolved picks"),
                    ("open_no_pick", "Unresolved, no pick"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(rejudge, migrations.RunPython.noop),
    ]
