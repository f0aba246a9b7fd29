"""Bring stored outcomes into line with the pages that the witness answered, as a replay would."""

from typing import Any

from django.db import migrations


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
    dependencies = [("witnesses", "0003_void_lineups_and_outcomes")]

    operations = [
        migrations.RunPython(settle_outcomes, migrations.RunPython.noop),
        migrations.RunPython(end_sequential_sheets_at_the_pick, migrations.RunPython.noop),
    ]
