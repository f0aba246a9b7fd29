from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def each_is_their_own(apps: Any, schema_editor: Any) -> None:
    apps.get_model("witnesses", "Witness").objects.update(individual=models.F("id"))


def _protected(to: str, **options: Any) -> models.ForeignKey:
    return models.ForeignKey(
        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=to, **options
    )


class Migration(migrations.Migration):
    dependencies = [("witnesses", "0005_wording")]

    operations = [
        migrations.AddField("witness", "individual", models.UUIDField(null=True)),
        migrations.RunPython(each_is_their_own, migrations.RunPython.noop),
        migrations.AlterField(
            "witness", "individual", models.UUIDField(db_index=True, editable=False)
        ),
        migrations.AddIndex(
            "showing",
            models.Index(
                fields=["photo"], condition=models.Q(verdict="picked"), name="picks_by_photo"
            ),
        ),
        migrations.CreateModel(
            name="CaseLink",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("removed", models.BooleanField(default=False)),
                ("department", _protected("accounts.department", db_index=False)),
                ("first", _protected("witnesses.case")),
                ("second", _protected("witnesses.case")),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "position"], name="witnesses_c_departm_c76877_idx"
                    )
                ],
            },
        ),
    ]
