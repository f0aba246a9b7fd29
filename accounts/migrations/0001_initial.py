import uuid

import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                    ),
                ),
                ("full_name", models.CharField(blank=True, max_length=200)),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "roles",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("administrator", "Administrator"),
                                ("supervisor", "Supervisor"),
                                ("coder", "Coder"),
                                ("investigator", "Investigator"),
                                ("analyst", "Analyst"),
                            ],
                            max_length=16,
                        ),
                        size=None,
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                ("failed_sign_ins", models.PositiveSmallIntegerField(default=0)),
                ("locked", models.BooleanField(default=False)),
                ("sign_in_epoch", models.BigIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Department",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("slug", models.SlugField(unique=True)),
                ("demo", models.BooleanField(verbose_name="demonstration")),
                ("name", models.CharField(max_length=200)),
                ("time_zone", models.CharField(choices=accounts.models.time_zones, max_length=64)),
                (
                    "viewing_cap",
                    models.PositiveSmallIntegerField(
                        help_text="The most photos that one witness sees. Accuracy falls after 100 to 200.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(500),
                        ],
                    ),
                ),
                (
                    "page_size",
                    models.PositiveSmallIntegerField(
                        help_text="1 shows them one at a time.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(24),
                        ],
                        verbose_name="photos a page",
                    ),
                ),
                (
                    "credential_minutes",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(480),
                        ],
                        verbose_name="witness's access, in minutes",
                    ),
                ),
                (
                    "include_juveniles",
                    models.BooleanField(
                        help_text="Search bookings of people who were under 18 at booking."
                    ),
                ),
                (
                    "interview",
                    models.CharField(
                        choices=[
                            ("adaptive", "Adaptive: each question follows from the answers so far"),
                            (
                                "fixed",
                                "Fixed: the selected features, then the rest in catalogue order",
                            ),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "set_size",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="selected features",
                    ),
                ),
                (
                    "nightly_hour",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(23),
                        ],
                        verbose_name="hour of the nightly run",
                    ),
                ),
                (
                    "lineup_mode",
                    models.CharField(
                        choices=[("simultaneous", "Simultaneous"), ("sequential", "Sequential")],
                        max_length=16,
                        verbose_name="lineups",
                    ),
                ),
                (
                    "lineup_fillers",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(11),
                        ],
                        verbose_name="fillers in a lineup",
                    ),
                ),
                (
                    "second_coding_every",
                    models.PositiveSmallIntegerField(
                        help_text="0 turns second codings off.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="code twice one photo in",
                    ),
                ),
                (
                    "retention_years",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="review bookings after, in years",
                    ),
                ),
                (
                    "photo_model",
                    models.BooleanField(
                        help_text="Needs the `photos` extra on the server.",
                        verbose_name="predict codings from photos",
                    ),
                ),
                (
                    "lockout_after",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(3),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="failed sign-ins that lock an account",
                    ),
                ),
                (
                    "idle_minutes",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="idle minutes that end a sign-in",
                    ),
                ),
                ("awaiting_journal", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "department",
            },
        ),
        migrations.CreateModel(
            name="Guesses",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("window", models.BigIntegerField(db_index=True)),
                ("count", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="SecondFactor",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("secret", models.TextField()),
                ("last_step", models.BigIntegerField()),
                (
                    "recovery_codes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=64), size=None
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "rights",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=32), size=None
                    ),
                ),
                ("read_only", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="department",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.CreateModel(
            name="Access",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "what",
                    models.CharField(
                        choices=[
                            ("read", "Read a person's record"),
                            ("searched", "Listed or searched people"),
                            ("exported", "Exported"),
                        ],
                        max_length=16,
                    ),
                ),
                ("subject", models.UUIDField(db_index=True, null=True)),
                ("case", models.UUIDField(null=True)),
                ("note", models.TextField()),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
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
                "verbose_name": "access",
                "verbose_name_plural": "access log",
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["department", "position"], name="accounts_ac_departm_a04012_idx"
                    ),
                    models.Index(
                        fields=["department", "created_at", "position"],
                        name="accounts_ac_departm_69a391_idx",
                    ),
                    models.Index(
                        condition=models.Q(("case__isnull", False)),
                        fields=["case"],
                        name="accesses_by_case",
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                fields=["department", "position"], name="accounts_us_departm_dcfe57_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Upper("username"), name="username_in_any_case"
            ),
        ),
    ]
