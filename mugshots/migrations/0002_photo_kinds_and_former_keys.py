"""What a photo shows, what a row said, and the numbers and IDs that corrections replaced."""

import json
from itertools import pairwise
from typing import Any
from uuid import uuid5

import django.db.models.deletion
from django.db import migrations, models

from mugshots.core import keys


def find_former_keys(apps: Any, schema_editor: Any) -> None:
    payloads = apps.get_model("ledger", "Payload").objects
    former_keys = apps.get_model("mugshots", "FormerKey").objects
    for kind, field in (("booking", "booking_number"), ("offender", "person_id")):
        corrections = payloads.filter(event__type=f"mugshots.{kind}_corrected")
        corrected = {
            (chain, stream)
            for chain, stream, text in corrections.values_list(
                "event__chain", "event__stream", "text"
            ).iterator()
            if field in json.loads(text)["changed"]
        }
        for chain, stream in corrected:
            own = payloads.filter(event__chain=chain, event__stream=stream)
            texts = own.order_by("event__version").values_list("text", flat=True)
            versions = [event for event in map(json.loads, texts) if "details" in event]
            for before, after in pairwise(versions):
                if field in after["changed"] and (key := keys.identifier(before["details"][field])):
                    owner = {f"{kind}_id": stream}
                    former_keys.get_or_create(
                        id=uuid5(stream, key), department_id=chain, key=key, **owner
                    )


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_triggers"), ("mugshots", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="photo",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("face", "Face, from the front"),
                    ("profile", "Profile or side view"),
                    ("mark", "Scar, mark or tattoo"),
                    ("other", "Other picture"),
                ],
                db_default="face",
                default="face",
                help_text="Only a face from the front is searched, coded or shown to a witness.",
                max_length=16,
                verbose_name="what it shows",
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(fields=["department", "kind", "position"], name="photos_by_kind"),
        ),
        migrations.AddField(
            model_name="booking",
            name="person_as_read",
            field=models.TextField(db_default="", editable=False),
        ),
        migrations.AddField(
            model_name="offender",
            name="reopened",
            field=models.BooleanField(db_default=False, editable=False),
        ),
        migrations.CreateModel(
            name="FormerKey",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("department_id", models.UUIDField()),
                ("key", models.TextField(db_index=True)),
                (
                    "booking",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mugshots.booking",
                    ),
                ),
                (
                    "offender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mugshots.offender",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RunPython(find_former_keys, migrations.RunPython.noop),
    ]
