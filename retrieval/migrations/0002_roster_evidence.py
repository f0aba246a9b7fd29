import django.db.models.deletion
from django.db import migrations, models

# As `matrix_rows` packed them at this release. No booking has the last four words yet.
FILL_LOOKS = """
UPDATE retrieval_matrixrow matrix SET looks =
    int4send(coalesce((
        SELECT bit_or(1 << (
            (array_position('{scar,mark,tattoo}'::text[], mark ->> 'kind') - 1) * 10
            + array_position(
                '{face,head,neck,chest,abdomen,back,arm,hand,leg,foot}'::text[], mark ->> 'place'
            ) - 1
        )) FROM jsonb_array_elements(booking.marks) mark
    ), 0))
    || int2send(coalesce(booking.weight_kg, 0)::int2)
    || int2send(coalesce(('{
        "bld":1, "bald":1, "blk":2, "black":2, "bln":3, "blond":3, "blonde":3, "blu":4,
        "blue":4, "bro":5, "brown":5, "grn":6, "green":6, "gry":7, "grey":7, "gray":7, "ong":8,
        "orange":8, "ple":9, "purple":9, "pnk":10, "pink":10, "red":11, "auburn":11, "sdy":12,
        "sandy":12, "whi":13, "white":13
    }'::jsonb ->> lower(booking.hair))::int2, 0)::int2)
    || int2send(coalesce(('{
        "blk":1, "black":1, "blu":2, "blue":2, "bro":3, "brown":3, "grn":4, "green":4, "gry":5,
        "grey":5, "gray":5, "haz":6, "hazel":6, "mar":7, "maroon":7, "mul":8, "multicoloured":8,
        "pnk":9, "pink":9
    }'::jsonb ->> lower(booking.eyes))::int2, 0)::int2)
    || int8send(0)
FROM mugshots_photo photo JOIN mugshots_booking booking ON booking.id = photo.booking_id
WHERE photo.id = matrix.photo_id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_photo_model_help"),
        ("mugshots", "0005_booking_looks"),
        ("retrieval", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RosterFit",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("errors", models.JSONField()),
                ("searches", models.PositiveIntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="matrixrow",
            name="looks",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddIndex(
            model_name="matrixrow",
            index=models.Index(
                condition=models.Q(("juvenile", True)),
                fields=["department", "key"],
                name="juvenile_rows",
            ),
        ),
        migrations.AddField(
            model_name="rosterfit",
            name="department",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.department",
            ),
        ),
        migrations.AddIndex(
            model_name="rosterfit",
            index=models.Index(
                fields=["department", "position"], name="retrieval_r_departm_241d86_idx"
            ),
        ),
        migrations.RunSQL(FILL_LOOKS, migrations.RunSQL.noop),
    ]
