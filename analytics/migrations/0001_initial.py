import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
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
    ]
