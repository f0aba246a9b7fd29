from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="lineupfact",
            name="closed",
            field=models.BooleanField(db_default=True),
        ),
        migrations.AddField(
            model_name="viewingfact",
            name="closed",
            field=models.BooleanField(db_default=True),
        ),
        migrations.AddField(
            model_name="viewingfact",
            name="undecided",
            field=models.CharField(
                choices=[
                    ("cannot_say", "Could not say"),
                    ("unanswered", "Stopped before answering"),
                    ("similar", "Only found someone similar"),
                ],
                db_default="",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="viewingfact",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("hit", "Hits"),
                    ("miss", "Misses"),
                    ("false_alarm", "False alarms"),
                    ("correct_rejection", "Correct rejections"),
                    ("undecided", "Neither picked nor rejected"),
                    ("open_pick", "Unresolved picks"),
                    ("open_no_pick", "Unresolved, no pick"),
                ],
                max_length=20,
            ),
        ),
    ]
