from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("retrieval", "0001_initial")]
    operations = [
        migrations.AddField(
            "matrixrow", "offender", models.UUIDField(default="0" * 32), preserve_default=False
        ),
        migrations.AddField(
            "matrixrow",
            "shown_sha256",
            models.CharField(max_length=64, default=""),
            preserve_default=False,
        ),
    ]
