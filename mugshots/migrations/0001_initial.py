import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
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
            name="Photo",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("sealed", models.BooleanField(db_default=False, editable=False)),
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
                    "files",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), editable=False, size=None
                    ),
                ),
                ("framing", models.JSONField(editable=False, null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PhotoWork",
            fields=[
                (
                    "department",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="accounts.department",
                    ),
                ),
                ("encoder", models.CharField(default="", max_length=32)),
                ("weights", models.BinaryField(null=True)),
                ("offered_to", models.CharField(default="", max_length=32)),
                ("finished", models.BigIntegerField(default=0)),
                ("progress", models.JSONField(default=dict)),
                ("problem", models.TextField(default="")),
                ("heard_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Booking",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("sealed", models.BooleanField(db_default=False, editable=False)),
                ("filed_under", models.UUIDField(editable=False)),
                ("booking_number", models.CharField(max_length=255)),
                ("number_key", models.TextField(editable=False)),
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
                    "flags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), editable=False, size=None
                    ),
                ),
                ("age_unknown", models.BooleanField(db_default=False, editable=False)),
                ("seal_order", models.TextField(db_default="", editable=False)),
                ("retained_until", models.DateField(editable=False, null=True)),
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
            name="Coverage",
            fields=[
                (
                    "photo",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="mugshots.photo",
                    ),
                ),
                ("codable", models.BooleanField()),
                ("day", models.DateField()),
                ("key", models.BigIntegerField()),
                ("lot", models.IntegerField()),
                ("depth", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "photo",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="embedding",
                        serialize=False,
                        to="mugshots.photo",
                    ),
                ),
                ("shown_sha256", models.CharField(max_length=64)),
                ("encoder", models.CharField(max_length=32)),
                ("vector", models.BinaryField(null=True)),
                ("held_out", models.BinaryField(null=True)),
                ("predictor", models.CharField(default="", max_length=32)),
                ("lesson", models.PositiveIntegerField(null=True)),
                ("far", models.BooleanField(default=False)),
                ("checked", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "photo",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="mugshots.photo",
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("predictor", models.CharField(max_length=32)),
                ("codes", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="photo",
            name="booking",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="photos",
                to="mugshots.booking",
            ),
        ),
        migrations.AddField(
            model_name="photo",
            name="department",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "features",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("quick", models.BooleanField()),
                ("draft", models.JSONField(default=dict)),
                ("seconds", models.FloatField(default=0)),
                ("expires_at", models.DateTimeField()),
                ("passed", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mugshots.photo",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DepthTally",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("depth", models.TextField()),
                ("photos", models.IntegerField()),
                ("drawn", models.IntegerField()),
                (
                    "department",
                    models.ForeignKey(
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
                (
                    "salient",
                    models.BooleanField(
                        default=False,
                        help_text="Seen at a glance. A lineup's fillers must match the suspect on it.",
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
            name="Import",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "kind",
                    models.CharField(
                        choices=[("roster", "Bookings and photos"), ("codings", "Codings")],
                        max_length=16,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("uploaded", "Waiting to be confirmed"),
                            ("running", "Running"),
                            ("stopped", "Stopped"),
                            ("finished", "Finished"),
                            ("discarded", "Discarded"),
                        ],
                        max_length=16,
                    ),
                ),
                ("counts", models.JSONField(default=dict)),
                ("stage", models.CharField(max_length=16)),
                ("done", models.IntegerField(default=0)),
                ("total", models.IntegerField(default=0)),
                (
                    "by",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Offender",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("sealed", models.BooleanField(db_default=False, editable=False)),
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
                    "birth_year",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="If the full date is not known.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1850),
                            django.core.validators.MaxValueValidator(2200),
                        ],
                        verbose_name="year of birth",
                    ),
                ),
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
                ("merged_into", models.UUIDField(editable=False, null=True)),
                ("id_key", models.TextField(editable=False)),
                ("name_key", models.TextField(editable=False)),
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
            name="Duplicate",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("name", "Same name and birth date"),
                            ("photo", "Identical photo"),
                            ("identifier", "An import gave both the same person ID"),
                        ],
                        max_length=16,
                    ),
                ),
                ("dismissed", models.BooleanField(db_default=False)),
                ("merged", models.BooleanField(db_default=False)),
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
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mugshots.offender",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mugshots.offender",
                    ),
                ),
            ],
            options={
                "verbose_name": "likely duplicate",
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="booking",
            name="offender",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bookings",
                to="mugshots.offender",
            ),
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("sealed", "Sealed"),
                            ("unsealed", "Unsealed"),
                            ("disclosed", "Disclosed"),
                            ("held", "Expungement on legal hold"),
                            ("expunged", "Expunged"),
                        ],
                        max_length=16,
                        verbose_name="action",
                    ),
                ),
                ("reference", models.CharField(max_length=200, verbose_name="order's reference")),
                ("subject", models.UUIDField(db_index=True)),
                (
                    "bookings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), size=None
                    ),
                ),
                ("details", models.JSONField()),
                (
                    "by",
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
                "verbose_name_plural": "sealing and expungement",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Predictor",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("name", models.CharField(max_length=32)),
                ("image_models", models.TextField()),
                ("encoder", models.CharField(max_length=32)),
                ("photos", models.PositiveIntegerField()),
                ("agreement", models.JSONField()),
                ("groups", models.JSONField()),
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
                ("photos_coded", models.IntegerField(db_default=0)),
                ("milliseconds", models.BigIntegerField(db_default=0)),
                ("timed_features", models.BigIntegerField(db_default=0)),
                ("photos_compared", models.IntegerField(db_default=0)),
                ("features_compared", models.BigIntegerField(db_default=0)),
                ("same", models.BigIntegerField(db_default=0)),
                ("within_one", models.BigIntegerField(db_default=0)),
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
                ("seconds", models.FloatField()),
                ("timed_features", models.IntegerField()),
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
                        db_index=False,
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
        migrations.CreateModel(
            name="SavedMapping",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                (
                    "fields",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("date_order", models.TextField()),
                ("weight_unit", models.TextField()),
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
            name="Tombstone",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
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
                    "order",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="mugshots.order",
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
        migrations.AddField(
            model_name="coverage",
            name="department",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.AddField(
            model_name="embedding",
            name="department",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="department",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["department", "position"], name="mugshots_ph_departm_65fd25_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                condition=models.Q(("sealed", True)), fields=["id"], name="sealed_photos"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["files"], name="photos_by_file"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["department", "taken_on", "position"], name="photos_by_date"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                condition=models.Q(("withdrawn", True)),
                fields=["department", "position"],
                name="withdrawn_photos",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                condition=models.Q(("passed", False)), fields=("photo",), name="one_coder_a_photo"
            ),
        ),
        migrations.AddIndex(
            model_name="feature",
            index=models.Index(
                fields=["department", "position"], name="mugshots_fe_departm_39f657_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="import",
            index=models.Index(
                fields=["department", "position"], name="mugshots_im_departm_aa57ba_idx"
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
                condition=models.Q(("sealed", True)), fields=["id"], name="sealed_offenders"
            ),
        ),
        migrations.AddIndex(
            model_name="offender",
            index=models.Index(fields=["id_key", "department"], name="offenders_by_id_key"),
        ),
        migrations.AddIndex(
            model_name="offender",
            index=models.Index(
                fields=["name_key", "birth_date"],
                name="offenders_by_name",
                opclasses=["text_pattern_ops", "date_ops"],
            ),
        ),
        migrations.AddIndex(
            model_name="offender",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["merged_into"],
                name="merged_offenders",
            ),
        ),
        migrations.AddIndex(
            model_name="offender",
            index=models.Index(fields=["department", "sex", "position"], name="offenders_by_sex"),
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
            model_name="duplicate",
            index=models.Index(
                fields=["department", "position"], name="mugshots_du_departm_28cf3c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="duplicate",
            index=models.Index(
                condition=models.Q(("dismissed", False), ("merged", False)),
                fields=["department", "position"],
                name="open_pairs",
            ),
        ),
        migrations.AddIndex(
            model_name="duplicate",
            index=models.Index(
                condition=models.Q(("merged", True)),
                fields=["department", "position"],
                name="merged_pairs",
            ),
        ),
        migrations.AddIndex(
            model_name="duplicate",
            index=models.Index(
                condition=models.Q(("dismissed", True)),
                fields=["department", "position"],
                name="dismissed_pairs",
            ),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(
                fields=["department", "position"], name="mugshots_bo_departm_a27517_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(
                condition=models.Q(("sealed", True)), fields=["id"], name="sealed_bookings"
            ),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(fields=["number_key", "department"], name="bookings_by_number_key"),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(
                fields=["department", "booked_on", "position"], name="bookings_by_date"
            ),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(
                condition=models.Q(models.Q(("flags", []), _negated=True)),
                fields=["department", "position"],
                name="flagged_bookings",
            ),
        ),
        migrations.AddIndex(
            model_name="booking",
            index=models.Index(
                condition=models.Q(("age_unknown", True)),
                fields=["department", "position"],
                name="bookings_of_no_age",
            ),
        ),
        migrations.AddConstraint(
            model_name="booking",
            constraint=models.UniqueConstraint(
                fields=("department", "booking_number"), name="one_booking_a_number"
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                fields=["department", "position"], name="mugshots_or_departm_79b4d3_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="predictor",
            index=models.Index(
                fields=["department", "position"], name="mugshots_pr_departm_56cf1a_idx"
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
        migrations.AddIndex(
            model_name="coding",
            index=models.Index(fields=["rater", "position"], name="codings_by_rater"),
        ),
        migrations.AddIndex(
            model_name="coding",
            index=models.Index(
                fields=["department", "created_at", "position"], name="codings_by_time"
            ),
        ),
        migrations.AddIndex(
            model_name="coding",
            index=models.Index(
                condition=models.Q(("withdrawn", True)),
                fields=["department", "position"],
                name="withdrawn_codings",
            ),
        ),
        migrations.AddIndex(
            model_name="savedmapping",
            index=models.Index(
                fields=["department", "position"], name="mugshots_sa_departm_94e0df_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="tombstone",
            index=models.Index(
                fields=["department", "position"], name="mugshots_to_departm_1e257a_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="coverage",
            index=models.Index(
                fields=["department", "depth", "day", "key"], name="coverage_by_depth"
            ),
        ),
        migrations.AddIndex(
            model_name="coverage",
            index=models.Index(fields=["department", "day", "key"], name="coverage_by_day"),
        ),
        migrations.AddIndex(
            model_name="coverage",
            index=models.Index(
                condition=models.Q(("depth", "")),
                fields=["department", "key"],
                name="uncoded_photos",
            ),
        ),
        migrations.AddIndex(
            model_name="coverage",
            index=models.Index(
                condition=models.Q(("depth__gt", "")),
                fields=["department", "key"],
                name="coded_photos",
            ),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(
                condition=models.Q(("lesson__isnull", False)),
                fields=["department", "lesson"],
                name="embeddings_that_teach",
            ),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(
                condition=models.Q(("far", True)),
                fields=["department"],
                name="embeddings_coded_far",
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(fields=["department", "key"], name="mugshots_pr_departm_1581f6_idx"),
        ),
    ]
