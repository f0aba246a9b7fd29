"""Stored events must open in every later release.

Each file under samples/ is a ledger as some release wrote it, and is never changed. When a new
event type or schema fails the first test, add a file:

    MUGBOOK_NEW_SAMPLE=NAME ./run test tests/ledger/test_samples.py
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core import serializers

from ledger import replay
from ledger.models import Chain, Envelope, Payload
from ledger.registry import TYPES
from ledger.verification import verify
from tests.support.world import build_world

FOLDER = Path(__file__).with_name("samples")


def read(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def row_counts():
    return {model._meta.db_table: model._base_manager.count() for model in replay.projections()}


def write_sample(name):
    build_world()
    ledger = [row for model in (Chain, Envelope, Payload) for row in model.objects.all()]
    # Not Django's JSON format, which would round away the microseconds that were hashed.
    sample = {"ledger": serializers.serialize("python", ledger), "rows": row_counts()}
    with (FOLDER / f"{name}.json.gz").open("xb") as file:
        file.write(gzip.compress(json.dumps(sample, default=str).encode()))


def test_every_event_type_and_schema_has_a_stored_sample(db):
    if name := os.environ.get("MUGBOOK_NEW_SAMPLE"):
        write_sample(name)
    rows = [row for path in FOLDER.iterdir() for row in read(path)["ledger"]]
    with_payload = {row["pk"] for row in rows if row["model"] == "ledger.payload"}
    envelopes = [
        row["fields"]
        for row in rows
        if row["model"] == "ledger.envelope" and row["pk"] in with_payload
    ]
    assert {(each["type"], each["schema"]) for each in envelopes} == set(TYPES)


def test_a_process_that_serves_no_page_knows_every_event():
    script = "import django; django.setup(); from ledger.registry import TYPES; print(*TYPES)"
    known = subprocess.check_output([sys.executable, "-c", script], text=True)
    stored = {
        (row["fields"]["type"], row["fields"]["schema"])
        for path in FOLDER.iterdir()
        for row in read(path)["ledger"]
        if row["model"] == "ledger.envelope"
    }
    assert [kind for kind in stored if str(kind) not in known] == []


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_stored_ledger_still_verifies_replays_and_says_itself(db, path):
    sample = read(path)
    for row in serializers.deserialize("python", sample["ledger"]):
        row.object.save(force_insert=True)
    assert verify() == Envelope.objects.count() > 0
    replay.rebuild()
    assert sample["rows"].items() <= row_counts().items()
    assert all(envelope.sentence() for envelope in Envelope.objects.select_related("payload"))
