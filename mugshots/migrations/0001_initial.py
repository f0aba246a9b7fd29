import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Catalogue",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("number", models.PositiveIntegerField(verbose_name="version")),
                ("features", models.JSONField()),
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
            },
        ),
        migrations.CreateModel(
            name="Feature",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("slot", models.PositiveSmallIntegerField()),
                (
                    "key",
                    models.CharField(
                        help_text="Its name in files and in the API. It cannot change.",
                        max_length=64,
                        validators=[django.core.validators.RegexValidator("^[^\\r\\n]+\\Z")],
                    ),
                ),
                ("label", models.CharField(max_length=200)),
                ("group", models.CharField(blank=True, max_length=200)),
                (
                    "question",
                    models.CharField(
                        blank=True, help_text="What a witness is asked.", max_length=200
                    ),
                ),
                ("low", models.CharField(blank=True, max_length=200, verbose_name="meaning of 1")),
                (
                    "high",
                    models.CharField(
                        blank=True,
                        help_text="Reword freely. To change what is measured, retire this and add a new feature.",
                        max_length=200,
                        verbose_name="meaning of 5",
                    ),
                ),
                (
                    "changeable",
                    models.BooleanField(
                        help_text="Easily changed, so an old photo says less about it."
                    ),
                ),
                ("retired", models.BooleanField(help_text="No longer coded or asked.")),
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
            },
        ),
        migrations.CreateModel(
            name="Offender",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "person_id",
                    models.CharField(
                        blank=True,
                        help_text="From your records system, if it has one.",
                        max_length=100,
                        verbose_name="person ID",
                    ),
                ),
                ("surname", models.CharField(blank=True, max_length=200)),
                ("given_names", models.CharField(blank=True, max_length=200)),
                ("birth_date", models.DateField(blank=True, null=True)),
                (
                    "sex",
                    models.CharField(
                        blank=True,
                        choices=[("M", "Male"), ("F", "Female"), ("X", "Other")],
                        max_length=1,
                    ),
                ),
                (
                    "race",
                    models.CharField(
                        blank=True,
                        help_text="Never used in a search.",
                        max_length=100,
                        verbose_name="recorded race",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Booking",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("booking_number", models.CharField(max_length=255)),
                ("booked_on", models.DateField(blank=True, null=True)),
                (
                    "age",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="stated age",
                    ),
                ),
                (
                    "height_cm",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(50),
                            django.core.validators.MaxValueValidator(250),
                        ],
                        verbose_name="height (cm)",
                    ),
                ),
                (
                    "weight_kg",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(15),
                            django.core.validators.MaxValueValidator(400),
                        ],
                        verbose_name="weight (kg)",
                    ),
                ),
                ("hair", models.CharField(blank=True, max_length=50)),
                ("eyes", models.CharField(blank=True, max_length=50)),
                ("charges", models.TextField(blank=True, max_length=5000)),
                ("marks", models.JSONField(blank=True, verbose_name="scars, marks and tattoos")),
                ("mark_bits", models.IntegerField()),
                (
                    "marks_checked",
                    models.BooleanField(
                        default=False,
                        help_text="Only then can a filter on marks leave this booking out.",
                        verbose_name="the list of marks is complete",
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
                    "offender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bookings",
                        to="mugshots.offender",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Photo",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "taken_on",
                    models.DateField(
                        blank=True, help_text="If empty, the booking's date.", null=True
                    ),
                ),
                (
                    "original_sha256",
                    models.CharField(
                        blank=True, max_length=64, verbose_name="SHA-256 of the original"
                    ),
                ),
                (
                    "shown_sha256",
                    models.CharField(blank=True, max_length=64, verbose_name="SHA-256 as shown"),
                ),
                ("withdrawn", models.BooleanField()),
                (
                    "booking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
                        to="mugshots.booking",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("name", models.CharField(max_length=200)),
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
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Coding",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("packed", models.TextField()),
                ("withdrawn", models.BooleanField()),
                (
                    "catalogue",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="mugshots.catalogue",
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
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="codings",
                        to="mugshots.photo",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="codings",
                        to="mugshots.rater",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="catalogue",
            index=models.Index(
                fields=["department", "position"], name="mugshots_ca_departm_7bc559_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="catalogue",
            constraint=models.UniqueConstraint(
                fields=("department", "number"), name="one_catalogue_a_version"
            ),
        ),
        migrations.AddIndex(
            model_name="feature",
            index=models.Index(
                fields=["department", "position"], name="mugshots_fe_departm_39f657_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="offender",
            index=models.Index(
                fields=["department", "position"], name="mugshots_of_departm_37efcd_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="offender",
            index=models.Index(
                models.F("department"),
                django.db.models.functions.text.Upper("surname"),
                name="offenders_by_surname",
            ),
        ),
        migrations.AddConstraint(
            model_name="offender",
            constraint=models.UniqueConstraint(
                condition=models.Q(("person_id", ""), _negated=True),
                fields=("department", "person_id"),
                name="one_offender_a_person_id",
            ),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(
                fields=["department", "position"], name="mugshots_bo_departm_a27517_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="booking",
            constraint=models.UniqueConstraint(
                fields=("department", "booking_number"), name="one_booking_a_number"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["department", "position"], name="mugshots_ph_departm_65fd25_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="rater",
            index=models.Index(
                fields=["department", "position"], name="mugshots_ra_departm_5b8179_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="coding",
            index=models.Index(
                fields=["department", "position"], name="mugshots_co_departm_fabe41_idx"
            ),
        ),
    ]
