"""Apart from the table's creation, whose indexes cannot follow its rows in one transaction."""

import json
from itertools import pairwise
from typing import Any
from uuid import uuid5

from django.db import migrations

from mugshots.core import keys


def find_former_keys(apps: Any, schema_editor: Any) -> None:
    payloads = apps.get_model("ledger", "Payload").objects
    former_keys = apps.get_model("mugshots", "FormerKey").objects
    for kind, field in (("booking", "booking_number"), ("offender", "person_id")):
        corrections = payloads.filter(event__type=f"mugshots.{kind}_corrected")
        corrected = {
            (chain, stream)
            for chain, stream, text in corrections.values_list(
                "event__chain", "event__stream", "text"
            ).iterator()
            if field in json.loads(text)["changed"]
        }
        for chain, stream in corrected:
            own = payloads.filter(event__chain=chain, event__stream=stream)
            texts = own.order_by("event__version").values_list("text", flat=True)
            versions = [event for event in map(json.loads, texts) if "details" in event]
            for before, after in pairwise(versions):
                if field in after["changed"] and (key := keys.identifier(before["details"][field])):
                    owner = {f"{kind}_id": stream}
                    former_keys.get_or_create(
                        id=uuid5(stream, key), department_id=chain, key=key, **owner
                    )


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_triggers"), ("mugshots", "0003_rows_and_former_keys")]
    operations = [migrations.RunPython(find_former_keys, migrations.RunPython.noop)]
