import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mugshots", "0002_photo_kind"),
    ]

    operations = [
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
    ]
