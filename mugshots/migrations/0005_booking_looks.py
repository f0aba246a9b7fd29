from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mugshots", "0004_faceless_photos"),
    ]

    operations = [
        migrations.AddField(
            model_name="booking",
            name="build",
            field=models.CharField(
                blank=True,
                choices=[
                    ("thin", "Thin"),
                    ("medium", "Medium"),
                    ("muscular", "Muscular"),
                    ("stocky", "Stocky"),
                    ("heavy", "Heavy"),
                    ("obese", "Obese"),
                ],
                db_default="",
                default="",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="booking",
            name="complexion",
            field=models.CharField(
                blank=True,
                choices=[
                    ("ALB", "Albino"),
                    ("BLK", "Black"),
                    ("DBR", "Dark brown"),
                    ("DRK", "Dark"),
                    ("FAR", "Fair"),
                    ("LBR", "Light brown"),
                    ("LGT", "Light"),
                    ("MBR", "Medium brown"),
                    ("MED", "Medium"),
                    ("OLV", "Olive"),
                    ("RUD", "Ruddy"),
                    ("SAL", "Sallow"),
                    ("YEL", "Yellow"),
                ],
                db_default="",
                default="",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="booking",
            name="facial_hair",
            field=models.CharField(
                blank=True,
                choices=[
                    ("none", "None"),
                    ("stubble", "Stubble"),
                    ("moustache", "Moustache"),
                    ("goatee", "Goatee"),
                    ("beard", "Beard"),
                    ("yes", "Yes"),
                ],
                db_default="",
                default="",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="booking",
            name="glasses",
            field=models.CharField(
                blank=True,
                choices=[("no", "No"), ("yes", "Yes")],
                db_default="",
                default="",
                max_length=16,
            ),
        ),
    ]
