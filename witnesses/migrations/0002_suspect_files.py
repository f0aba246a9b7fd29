from django.apps.registry import Apps
from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models


def list_files(apps: Apps, schema_editor: object) -> None:
    for suspect in apps.get_model("witnesses", "Suspect").objects.exclude(shown_sha256=""):
        suspect.files = sorted({suspect.original_sha256, suspect.shown_sha256})
        suspect.save(update_fields=["files"])


class Migration(migrations.Migration):
    dependencies = [("witnesses", "0001_initial")]

    operations = [
        migrations.AddField("suspect", "files", ArrayField(models.TextField(), default=list)),
        migrations.AddField("suspect", "framing", models.JSONField(null=True)),
        migrations.RunPython(list_files, migrations.RunPython.noop),
    ]
