from typing import Any

import django.contrib.postgres.fields
from django.db import migrations, models

from mugshots.search import former_names

BATCH = 2000


def note_former_names(apps: Any, schema_editor: Any) -> None:
    events = apps.get_model("ledger", "Envelope").objects
    for department in apps.get_model("accounts", "Department").objects.values_list("id", flat=True):
        corrections = events.filter(
            chain=department,
            type__in=["mugshots.offender_corrected", "mugshots.offender_reopened"],
        )
        offenders = list(corrections.values_list("stream", flat=True).distinct())
        for start in range(0, len(offenders), BATCH):
            former_names.refresh(department, offenders[start : start + BATCH])


class Migration(migrations.Migration):
    dependencies = [
        ("mugshots", "0005_booking_looks"),
    ]

    operations = [
        migrations.AddField(
            model_name="booking",
            name="aliases",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=200),
                blank=True,
                db_default=[],
                default=list,
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="booking",
            name="weight_lb",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="If it was given in pounds.",
                null=True,
                verbose_name="weight (lb)",
            ),
        ),
        migrations.AddField(
            model_name="offender",
            name="former_names",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], editable=False, size=None
            ),
        ),
        migrations.AlterField(
            model_name="offender",
            name="race",
            field=models.CharField(
                blank=True,
                help_text="It never ranks a search, nor filters a witness’s viewing.",
                max_length=100,
                verbose_name="recorded race",
            ),
        ),
        migrations.RunPython(note_former_names, migrations.RunPython.noop),
    ]
