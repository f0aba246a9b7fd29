import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("mugshots", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="WitnessSession",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("viewing", "Mug-book viewing"),
                            ("description", "Description only"),
                            ("lineup", "Lineup"),
                            ("drill", "Drill"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("statement", "Waiting for the description"),
                            ("instructions", "Reading the instructions"),
                            ("questions", "Answering questions"),
                            ("viewing", "Looking at photos"),
                            ("confidence", "Stating confidence"),
                            ("finished", "Finished"),
                            ("abandoned", "Abandoned"),
                        ],
                        max_length=16,
                    ),
                ),
                ("feature_set", models.PositiveIntegerField(null=True)),
                (
                    "selected",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "pinned",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "excluded",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("interview", models.CharField(max_length=16)),
                ("viewing_cap", models.PositiveSmallIntegerField()),
                ("viewed_before", models.PositiveSmallIntegerField()),
                ("page_size", models.PositiveSmallIntegerField()),
                ("incident", models.DateField()),
                ("seed", models.BigIntegerField()),
                ("filters", models.JSONField(default=dict)),
                ("trains", models.BooleanField()),
                (
                    "language",
                    models.CharField(choices=[("en", "English"), ("es", "Español")], max_length=8),
                ),
                ("by_filters", models.BooleanField()),
                ("conditions", models.JSONField(null=True)),
                ("hours_since_incident", models.PositiveIntegerField(null=True)),
                ("paper", models.JSONField(null=True)),
                ("statements", models.JSONField(default=list)),
                ("instructions_version", models.PositiveSmallIntegerField(null=True)),
                ("photos_seen", models.PositiveSmallIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("picked", "Picked someone: a lead, not an identification"),
                            ("similar", "Picked no one, but found someone similar"),
                            ("no_pick", "Picked no one"),
                            ("cannot_say", "Could not say"),
                        ],
                        max_length=16,
                    ),
                ),
                ("picked", models.UUIDField(null=True)),
                (
                    "confidence",
                    models.PositiveSmallIntegerField(
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "confidence_words",
                    models.TextField(max_length=2000, verbose_name="confidence in their own words"),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "finding",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("confirmed", "Confirmed as the perpetrator"),
                            ("excluded", "Excluded"),
                            ("unresolved", "Unresolved"),
                        ],
                        max_length=16,
                    ),
                ),
                ("finding_about", models.UUIDField(null=True)),
                ("basis", models.TextField(max_length=2000)),
                ("independent", models.BooleanField(default=False)),
                ("target", models.UUIDField(null=True)),
                ("target_photo", models.UUIDField(null=True)),
                ("target_absent", models.BooleanField(default=False)),
                ("study_search", models.TextField()),
                ("delay_seconds", models.PositiveIntegerField(default=0)),
                ("target_shown_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Perpetrator",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "label",
                    models.CharField(
                        help_text="Their part, such as “the driver”. Witnesses never see it.",
                        max_length=100,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Witness",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("name", models.CharField(max_length=200)),
                (
                    "contact",
                    models.CharField(blank=True, max_length=500, verbose_name="contact details"),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("es", "Español")], default="en", max_length=8
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "witnesses",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("number", models.CharField(max_length=100, verbose_name="case number")),
                ("offence", models.CharField(max_length=200)),
                (
                    "occurred_on",
                    models.DateField(
                        help_text="Witnesses see each person's photo nearest this date.",
                        verbose_name="date of the incident",
                    ),
                ),
                (
                    "occurred_time",
                    models.TimeField(blank=True, null=True, verbose_name="time of the incident"),
                ),
                ("place", models.CharField(blank=True, max_length=200)),
                ("summary", models.TextField(blank=True, max_length=10000)),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("closed", "Closed")],
                        default="open",
                        max_length=16,
                    ),
                ),
                (
                    "officers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), size=None
                    ),
                ),
                (
                    "restricted",
                    models.BooleanField(help_text="Only the case's officers can see it."),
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
                (
                    "logged_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Credential",
            fields=[
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="witnesses.witnesssession",
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("redeemed", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="witnesssession",
            name="case",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sessions",
                to="witnesses.case",
            ),
        ),
        migrations.AddField(
            model_name="witnesssession",
            name="catalogue",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="mugshots.catalogue",
            ),
        ),
        migrations.AddField(
            model_name="witnesssession",
            name="department",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.AddField(
            model_name="witnesssession",
            name="perpetrator",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sessions",
                to="witnesses.perpetrator",
            ),
        ),
        migrations.AddField(
            model_name="perpetrator",
            name="case",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="perpetrators",
                to="witnesses.case",
            ),
        ),
        migrations.AddField(
            model_name="perpetrator",
            name="department",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.CreateModel(
            name="Search",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("number", models.PositiveSmallIntegerField()),
                ("questions", models.JSONField()),
                ("filters", models.JSONField(null=True)),
                ("ranked", models.JSONField(null=True)),
                ("model", models.CharField(max_length=32)),
                ("target_rank", models.FloatField(null=True)),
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
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="searches",
                        to="witnesses.witnesssession",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "searches",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("picked", "This is the person"),
                            ("similar", "Looks similar"),
                            ("none", "None of these"),
                            ("cannot_say", "Cannot say"),
                            ("unanswered", "Left unanswered"),
                        ],
                        max_length=16,
                    ),
                ),
                ("answered_at", models.DateTimeField(null=True)),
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
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pages",
                        to="witnesses.witnesssession",
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pages",
                        to="witnesses.search",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Showing",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("place", models.PositiveSmallIntegerField()),
                ("rank", models.PositiveSmallIntegerField(null=True)),
                ("offender", models.UUIDField(db_index=True)),
                ("photo", models.UUIDField()),
                ("sha256", models.CharField(max_length=64)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("picked", "This is the person"),
                            ("similar", "Looks similar"),
                            ("none", "None of these"),
                            ("cannot_say", "Cannot say"),
                            ("unanswered", "Left unanswered"),
                        ],
                        max_length=16,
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
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="showings",
                        to="witnesses.page",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="showings",
                        to="witnesses.witnesssession",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Suspect",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("grounds", models.TextField(max_length=2000)),
                ("offender", models.UUIDField(db_index=True, null=True)),
                ("name", models.CharField(max_length=200)),
                (
                    "sex",
                    models.CharField(
                        blank=True,
                        choices=[("M", "Male"), ("F", "Female"), ("X", "Other")],
                        max_length=1,
                    ),
                ),
                ("original_sha256", models.CharField(max_length=64)),
                ("shown_sha256", models.CharField(max_length=64)),
                ("looks", models.JSONField(default=dict)),
                ("cleared", models.BooleanField(default=False)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="suspects",
                        to="witnesses.case",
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
                (
                    "perpetrator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="suspects",
                        to="witnesses.perpetrator",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="witnesssession",
            name="witness",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sessions",
                to="witnesses.witness",
            ),
        ),
        migrations.AddField(
            model_name="witness",
            name="case",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="witnesses",
                to="witnesses.case",
            ),
        ),
        migrations.AddField(
            model_name="witness",
            name="department",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("viewing", "A mug-book viewing although the case has a suspect"),
                            (
                                "repeat",
                                "Showing the witness someone whom they have been shown before",
                            ),
                            (
                                "unlike",
                                "Fillers who differ plainly from the suspect, because too few match",
                            ),
                        ],
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField(max_length=2000)),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for a supervisor"),
                            ("granted", "Granted"),
                            ("refused", "Refused"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "decision_reason",
                    models.TextField(max_length=2000, verbose_name="supervisor's reason"),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overrides",
                        to="witnesses.case",
                    ),
                ),
                (
                    "decided_by",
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
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overrides",
                        to="witnesses.witnesssession",
                    ),
                ),
                (
                    "suspect",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="witnesses.suspect",
                    ),
                ),
                (
                    "witness",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overrides",
                        to="witnesses.witness",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Lineup",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("grounds", models.TextField(max_length=2000)),
                (
                    "mode",
                    models.CharField(
                        choices=[("simultaneous", "Simultaneous"), ("sequential", "Sequential")],
                        max_length=16,
                    ),
                ),
                ("description", models.JSONField()),
                ("suspect_photo", models.JSONField()),
                ("fillers", models.JSONField()),
                (
                    "passed_over",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                ("discarded", models.BooleanField(default=False)),
                ("order", models.JSONField(default=list)),
                ("on_paper", models.BooleanField(default=False)),
                ("fairness", models.JSONField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("suspect", "Picked the suspect"),
                            ("filler", "Picked a filler, who is not a lead"),
                            ("rejection", "Picked no one"),
                        ],
                        max_length=16,
                    ),
                ),
                ("seconds", models.FloatField(null=True, verbose_name="seconds to decide")),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
                ("guilty", models.BooleanField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lineups",
                        to="witnesses.case",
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
                (
                    "session",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lineup",
                        to="witnesses.witnesssession",
                    ),
                ),
                (
                    "suspect",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lineups",
                        to="witnesses.suspect",
                    ),
                ),
                (
                    "witness",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lineups",
                        to="witnesses.witness",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                fields=["department", "position"], name="witnesses_c_departm_fafe06_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("number__contains", "█"), _negated=True),
                fields=("department", "number"),
                name="one_case_a_number",
            ),
        ),
        migrations.AddIndex(
            model_name="perpetrator",
            index=models.Index(
                fields=["department", "position"], name="witnesses_p_departm_aeeccc_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="search",
            index=models.Index(
                fields=["department", "position"], name="witnesses_s_departm_f59156_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(
                fields=["department", "position"], name="witnesses_p_departm_383b1e_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="showing",
            index=models.Index(
                fields=["department", "position"], name="witnesses_s_departm_93fb62_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="suspect",
            index=models.Index(
                fields=["department", "position"], name="witnesses_s_departm_627528_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="witnesssession",
            index=models.Index(
                fields=["department", "position"], name="witnesses_w_departm_e5d011_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="witnesssession",
            index=models.Index(
                condition=models.Q(("study_search", ""), _negated=True),
                fields=["department", "study_search"],
                name="drills_by_study_search",
            ),
        ),
        migrations.AddIndex(
            model_name="witness",
            index=models.Index(
                fields=["department", "position"], name="witnesses_w_departm_3bbd0b_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="override",
            index=models.Index(
                fields=["department", "position"], name="witnesses_o_departm_4ea721_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="lineup",
            index=models.Index(
                fields=["department", "position"], name="witnesses_l_departm_17c785_idx"
            ),
        ),
    ]
