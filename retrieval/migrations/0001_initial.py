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
            name="FeatureSet",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("number", models.PositiveIntegerField()),
                (
                    "features",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("method", models.CharField(max_length=32)),
                ("reason", models.TextField()),
                ("evidence", models.JSONField()),
                ("targets", models.PositiveIntegerField(verbose_name="known targets")),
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
                        fields=["department", "position"], name="retrieval_f_departm_330848_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="MatrixRow",
            fields=[
                (
                    "photo",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="matrix_row",
                        serialize=False,
                        to="mugshots.photo",
                    ),
                ),
                ("changed", models.BigIntegerField()),
                ("key", models.BigIntegerField()),
                ("offender", models.UUIDField()),
                ("shown_sha256", models.CharField(max_length=64)),
                ("withheld", models.BooleanField()),
                ("juvenile", models.BooleanField()),
                ("facts", models.BinaryField()),
                ("raters", models.BinaryField()),
                (
                    "codings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["department", "changed", "key"],
                        name="retrieval_m_departm_98d315_idx",
                    ),
                    models.Index(
                        fields=["department", "key"], name="retrieval_m_departm_ba81db_idx"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("name", models.CharField(max_length=32)),
                ("data", models.JSONField()),
                ("evidence", models.JSONField()),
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
                "verbose_name": "learned model",
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "position"], name="retrieval_m_departm_a619e3_idx"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("department", "name"), name="one_model_a_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="RankingState",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("model", models.CharField(default="euclidean", max_length=32)),
                ("model_held", models.BooleanField(default=False)),
                ("set_held", models.BooleanField(default=False)),
                (
                    "pinned",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "excluded",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("generation", models.BigIntegerField(default=0)),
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
                        fields=["department", "position"], name="retrieval_r_departm_f02818_idx"
                    )
                ],
            },
        ),
    ]
