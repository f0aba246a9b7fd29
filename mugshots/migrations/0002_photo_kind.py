from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mugshots", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="photo",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("face", "Face, from the front"),
                    ("profile", "Profile or side view"),
                    ("mark", "Scar, mark or tattoo"),
                    ("other", "Other picture"),
                ],
                db_default="face",
                default="face",
                help_text="Only a face from the front is searched, coded or shown to a witness.",
                max_length=16,
                verbose_name="what it shows",
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(fields=["department", "kind", "position"], name="photos_by_kind"),
        ),
    ]
