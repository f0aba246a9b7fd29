"""New columns, and stored outcomes brought into line with their pages, as a replay would."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models


def list_files(apps: Any, schema_editor: Any) -> None:
    for suspect in apps.get_model("witnesses", "Suspect").objects.exclude(shown_sha256=""):
        suspect.files = sorted({suspect.original_sha256, suspect.shown_sha256})
        suspect.save(update_fields=["files"])


def settle_outcomes(apps: Any, schema_editor: Any) -> None:
    lineups = apps.get_model("witnesses", "Lineup").objects
    sessions = apps.get_model("witnesses", "WitnessSession").objects
    unsure = sessions.filter(pages__verdict="cannot_say").values("id")
    lineups.filter(outcome="rejection", session__in=unsure).update(outcome="cannot_say")
    sessions.filter(outcome="cannot_say").exclude(id__in=unsure).update(outcome="unanswered")


def end_sequential_sheets_at_the_pick(apps: Any, schema_editor: Any) -> None:
    showings = apps.get_model("witnesses", "Showing").objects
    sessions = apps.get_model("witnesses", "WitnessSession").objects
    for pick in showings.filter(
        verdict="picked", session__lineup__on_paper=True, session__lineup__mode="sequential"
    ):
        showings.filter(session=pick.session_id, place__gt=pick.place).delete()
        sessions.filter(id=pick.session_id).update(photos_seen=pick.place)


class Migration(migrations.Migration):
    dependencies = [("witnesses", "0001_initial")]

    operations = [
        migrations.AddField("suspect", "files", ArrayField(models.TextField(), default=list)),
        migrations.AddField("suspect", "framing", models.JSONField(null=True)),
        migrations.AddField(
            model_name="lineup",
            name="answered_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="lineup",
            name="instructed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="lineup",
            name="losses",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="lineup",
            name="printed_version",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="lineup",
            name="voided_afterwards",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="lineup",
            name="voided_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="page",
            name="reopened_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="lineup",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("suspect", "Picked the suspect"),
                    ("filler", "Picked a filler, who is not a lead"),
                    ("rejection", "Picked no one"),
                    ("cannot_say", "Could not say"),
                    ("void", "Void"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="override",
            name="kind",
            field=models.CharField(
                choices=[
                    ("viewing", "A mug-book viewing although the perpetrator has a suspect"),
                    ("repeat", "Showing the witness someone whom they have been shown before"),
                    (
                        "unlike",
                        "Fillers who differ plainly from the suspect, because too few match",
                    ),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="witnesssession",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("picked", "Picked someone: a lead, not an identification"),
                    ("similar", "Picked no one, but found someone similar"),
                    ("no_pick", "Picked no one"),
                    ("cannot_say", "Could not say"),
                    ("unanswered", "Stopped before answering"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(list_files, migrations.RunPython.noop),
        migrations.RunPython(settle_outcomes, migrations.RunPython.noop),
        migrations.RunPython(end_sequential_sheets_at_the_pick, migrations.RunPython.noop),
    ]
