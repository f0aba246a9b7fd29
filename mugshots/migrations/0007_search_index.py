from typing import Any

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
from django.db import migrations, models

from mugshots.search import index

BATCH = 2000


def index_everyone(apps: Any, schema_editor: Any) -> None:
    offenders = apps.get_model("mugshots", "Offender").objects.order_by("position")
    for department in apps.get_model("accounts", "Department").objects.values_list("id", flat=True):
        people = list(offenders.filter(department=department).values_list("id", flat=True))
        for start in range(0, len(people), BATCH):
            index.refresh(department, people[start : start + BATCH])


class Migration(migrations.Migration):
    dependencies = [
        ("mugshots", "0006_aliases_and_former_names"),
    ]

    operations = [
        # Both are trusted, so the database's owner may create them. They are never dropped: a
        # restore migrates backwards, and someone else may have created them.
        migrations.RunSQL(
            [
                "CREATE EXTENSION IF NOT EXISTS pg_trgm",
                "CREATE EXTENSION IF NOT EXISTS fuzzystrmatch",
            ],
            migrations.RunSQL.noop,
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("department_id", models.UUIDField()),
                ("person", models.UUIDField()),
                ("position", models.BigIntegerField()),
                ("juveniles", models.BooleanField(null=True)),
                ("terms", django.contrib.postgres.search.SearchVectorField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["department_id", "position"], name="newest_entries"),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["terms"], gin_pending_list_limit=512, name="entries_by_term"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SearchWord",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("department_id", models.UUIDField()),
                ("kind", models.CharField(max_length=1)),
                ("word", models.TextField(db_collation="C")),
                ("entries", models.IntegerField()),
                ("stem", models.TextField(null=True)),
                (
                    "sounds",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), null=True, size=None
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["word"], name="words_in_order"),
                    models.Index(
                        condition=models.Q(("stem__isnull", False)),
                        fields=["stem"],
                        name="words_by_stem",
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["sounds"], gin_pending_list_limit=64, name="words_by_sound"
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["word"],
                        gin_pending_list_limit=64,
                        name="words_by_trigram",
                        opclasses=["gin_trgm_ops"],
                    ),
                ],
            },
        ),
        migrations.RunPython(index_everyone, migrations.RunPython.noop),
    ]
