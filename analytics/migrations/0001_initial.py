import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("mugshots", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExposureFact",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("drill", models.BooleanField()),
                ("day", models.DateField()),
                (
                    "procedure",
                    models.CharField(
                        choices=[("simultaneous", "Simultaneous"), ("sequential", "Sequential")],
                        max_length=16,
                    ),
                ),
                ("model", models.CharField(max_length=32)),
                ("attribute", models.CharField(max_length=8)),
                ("group", models.TextField()),
                ("shown", models.IntegerField()),
                (
                    "department",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "drill", "day"], name="analytics_e_departm_726150_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LineupFact",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("drill", models.BooleanField()),
                ("day", models.DateField()),
                (
                    "procedure",
                    models.CharField(
                        choices=[("simultaneous", "Simultaneous"), ("sequential", "Sequential")],
                        max_length=16,
                    ),
                ),
                ("model", models.CharField(max_length=32)),
                ("size", models.PositiveSmallIntegerField()),
                ("choice", models.CharField(max_length=16)),
                ("guilty", models.BooleanField(null=True)),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
                ("seconds", models.FloatField(null=True)),
                (
                    "department",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "drill", "day"], name="analytics_l_departm_b6d908_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="NightlyRun",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("night", models.DateField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                        ],
                        max_length=16,
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                ("summary", models.TextField()),
                ("ledger_position", models.BigIntegerField(null=True)),
                ("feature_keys", models.JSONField(null=True)),
                ("report", models.JSONField(null=True)),
                ("selection", models.JSONField(null=True)),
                ("model_trial", models.JSONField(null=True)),
                ("census", models.JSONField(null=True)),
                (
                    "department",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "position"], name="analytics_n_departm_d20dd1_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ViewingFact",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("drill", models.BooleanField()),
                ("day", models.DateField()),
                (
                    "procedure",
                    models.CharField(
                        choices=[("simultaneous", "Simultaneous"), ("sequential", "Sequential")],
                        max_length=16,
                    ),
                ),
                ("model", models.CharField(max_length=32)),
                ("case", models.UUIDField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("hit", "Hits"),
                            ("miss", "Misses"),
                            ("false_alarm", "False alarms"),
                            ("correct_rejection", "Correct rejections"),
                            ("open_pick", "Unresolved picks"),
                            ("open_no_pick", "Unresolved, no pick"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("shown", "Shown"),
                            ("absent", "Not in the gallery"),
                            ("left_out", "Uncoded or filtered out"),
                            ("not_reached", "Not reached"),
                            ("unexplained", "Cause not known yet"),
                        ],
                        max_length=16,
                    ),
                ),
                ("led", models.BooleanField()),
                ("photos", models.PositiveSmallIntegerField()),
                ("target_at", models.PositiveSmallIntegerField(null=True)),
                ("questions", models.PositiveSmallIntegerField()),
                ("delay_seconds", models.BigIntegerField(null=True)),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
                ("rank", models.FloatField(null=True)),
                ("gallery", models.IntegerField(null=True)),
                (
                    "reviewed",
                    models.CharField(
                        choices=[
                            ("shown", "Shown"),
                            ("absent", "Not in the gallery"),
                            ("left_out", "Uncoded or filtered out"),
                            ("not_reached", "Not reached"),
                            ("unexplained", "Cause not known yet"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), null=True, size=None
                    ),
                ),
                ("own_rank", models.FloatField(null=True)),
                ("paper_rank", models.FloatField(null=True)),
                (
                    "department",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                    ),
                ),
                (
                    "picked",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="mugshots.offender",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="mugshots.offender",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "drill", "day"], name="analytics_v_departm_63e783_idx"
                    )
                ],
            },
        ),
    ]
