import json
import os
import re
import subprocess
import sys
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from ledger.checkpoints import signing_key
from ledger.models import Envelope
from ledger.refusals import Forbidden, Invalid
from mugshots.operations.codings import record_coding
from orders.operations.expungement import expunge
from orders.operations.sealing import seal
from retrieval.filters import SearchFilters
from retrieval.operations import choose_ranker
from tests.support.drivers import look
from tests.support.scenarios import DESCRIBED, files_of, place_of, text_of
from witnesses import instructions
from witnesses.disclosure import archive
from witnesses.events.cases import WitnessDetails
from witnesses.operations import cases, descriptions, sessions


def pick_culprit(scenario):
    viewer = scenario.viewing()
    return viewer.finish(picked=place_of(viewer, scenario.culprit))


def test_rule_17_the_pack_holds_everything_said_and_shown_in_order(scenario):
    dept = scenario.dept
    dept.set_policy(page_size=2)
    dept.suspect(scenario.id, scenario.unlike)
    dept.override(scenario.witness, "viewing")
    viewer = dept.start_session(scenario.witness)
    sessions.set_filters(scenario.act, session=viewer.id, filters=SearchFilters(age_from=20))
    descriptions.choose_language(viewer.act, language="es")
    viewer.view(DESCRIBED).answer(similar=[2]).finish(picked=1)
    dept.override(scenario.witness, "viewing")
    abandoned = scenario.viewing()
    sessions.abandon_session(scenario.act, session=abandoned.id, reason="Felt unwell")

    response = dept.api("investigator").post(f"/api/v1/cases/{scenario.id}/pack/")
    manifest = archive.verify(response.content, signing_key().public_key())
    exported = Envelope.objects.get(type="witnesses.pack_exported")
    assert manifest["checkpoint"]["position"] == exported.position
    pack = scenario.pack()
    text = text_of(pack.report)
    for expected in (
        *("Tall, with a long nose.", "Daylight, face to face", "Camera 1", "Since the incident"),
        *(
            f"Version {instructions.VERSION}, in Spanish",
            "No tiene que elegir a nadie.",
            "Aged from 20",
        ),
        *("Ranker euclidean", "Photo predictions Not used", "Catalogue Version 1"),
        *("Looks similar", "This is the person", "70 of 100", "Abandoned: “Felt unwell”"),
        *("Granted by", "In session 2", "a lead, not an identification", "Signed checkpoint"),
    ):
        assert expected in text
    shown = [
        s.sha256
        for each in (viewer, abandoned)
        for s in each.session.showings.order_by("position", "place")
    ]
    places = [text.index(each[:10]) for each in shown]
    assert (len(shown), places) == (6, sorted(places))
    assert sum(len(page.images) for page in PdfReader(BytesIO(pack.report)).pages) == 6
    files = files_of(pack)
    assert [sha256(files[f"photos/{each}.jpg"]).hexdigest() for each in shown] == shown


def test_rule_17_a_redacted_pack_hides_the_witness_wherever_they_were_named(scenario):
    details = WitnessDetails(name="Łucja Long", contact="12 Elm Street, 555 0199")
    cases.correct_witness(scenario.act, witness=scenario.witness, details=details)
    viewer = scenario.dept.start_session(scenario.witness)
    viewer.begin("I am\nŁUCJA of 12 elm street. He had a long nose.").view().finish()
    pack = scenario.pack(redacted=True)
    everything = (text_of(pack.report) + files_of(pack)["events.jsonl"].decode()).lower()
    assert not [
        w for w in ("łucja", "wren", "testwitness", "elm street", "555 0199") if w in everything
    ]
    assert "he had a long nose" in everything
    assert archive.verify(pack.archive, signing_key().public_key())["redacted"]


def test_any_european_script_prints_and_typed_text_stays_text(scenario):
    names = [
        "Zażółć Gęślą",
        "Ștefan Țăranu",
        "Þórður Őry",
        "Γιώργος Παπάς",
        "Їжак Ђорђевић",
        "გიორგი",
        "Արամ",
    ]
    for name in names:
        scenario.dept.add_witness(scenario.id, name)
    typed = '#panic("x") *bold* $x^2$ <b>[a]</b> @ref // \\u{41} ' + "W" * 200
    scenario.dept.start_session(scenario.witness).begin(typed)
    text = text_of(scenario.pack().report)
    assert not [name for name in names if name not in text]
    assert typed[:45] in text
    assert "W" * 200 in text.replace(" ", "")


def test_a_later_recoding_or_ranker_changes_nothing_that_a_pack_says(scenario):
    pick_culprit(scenario)

    def sessions_part():
        text = text_of(scenario.pack().report)
        part = text[text.index("Session 1:") : text.index("Every event, in order")]
        return re.sub(r"Page \d+ of \d+", "", part)

    before = sessions_part()
    record_coding(scenario.dept.system, photo=scenario.culprit.id, values=look(1, 5, 1))
    choose_ranker(scenario.dept.system, name="matches", reason="To compare")
    assert sessions_part() == before


def test_rule_18_a_sealed_photo_is_disclosed_only_under_an_order_and_an_expunged_one_never(
    scenario,
):
    pick_culprit(scenario)
    system, file = scenario.dept.system, f"photos/{scenario.culprit.shown_sha256}.jpg"

    def disclosed(pack):
        return "Culprit" in text_of(pack.report), file in files_of(pack)

    seal(system, subject=scenario.culprit.booking_id, reference="S-7")
    pack = scenario.pack()
    assert disclosed(pack) == (False, False)
    assert "Sealed under order S-7" in text_of(pack.report)
    with pytest.raises(Forbidden):
        scenario.pack(order="D-1")
    assert disclosed(scenario.pack("supervisor", order="D-1")) == (True, True)
    expunge(
        system,
        subject=scenario.culprit.booking.offender_id,
        reference="E-9",
        despite_hold="Ordered",
    )
    pack = scenario.pack("supervisor", order="D-1")
    assert disclosed(pack) == (False, False)
    assert "Expunged under order E-9" in text_of(pack.report)


def test_a_changed_byte_anywhere_or_another_key_fails_verification(scenario):
    pack, key = scenario.pack().archive, signing_key().public_key()
    forgeries = [pack[:-1], pack + b"0", b"0" + pack, b"", pack[:-128] + pack[-128:].upper()]
    for index in [*range(0, len(pack), len(pack) // 200), *range(len(pack) - 400, len(pack))]:
        forgeries.append(pack[:index] + bytes([pack[index] ^ 1]) + pack[index + 1 :])
    for forgery in forgeries:
        with pytest.raises(Invalid, match="signature does not hold"):
            archive.verify(forgery, key)
    with pytest.raises(Invalid):
        archive.verify(pack, Ed25519PrivateKey.generate().public_key())


def test_an_event_that_was_altered_before_signing_fails_too(scenario):
    files = files_of(scenario.pack())
    manifest = json.loads(files.pop("manifest.json"))
    del files["manifest.sig"]
    files["events.jsonl"] = files["events.jsonl"].replace(b"Robbery", b"Murder")
    forged = archive.write(files, manifest, signing_key(), scenario.act.at)
    with pytest.raises(Invalid, match="does not match its hash"):
        archive.verify(forged, signing_key().public_key())


def test_the_command_verifies_a_pack_with_no_installation(scenario, tmp_path):
    pack, key = tmp_path / "pack.zip", signing_key().public_key().public_bytes_raw().hex()
    pack.write_bytes(scenario.pack().archive)
    bare = {"PATH": os.environ["PATH"], "MUGBOOK_HOME": str(tmp_path / "absent")}
    command = [
        Path(sys.executable).with_name("mugbook"),
        "verify_pack",
        pack,
        "--json",
        "--key",
        key,
    ]
    sound = subprocess.run(command, env=bare, capture_output=True, check=True)
    assert json.loads(sound.stdout)["case"] == scenario.case.number
    assert not (tmp_path / "absent").exists()
    pack.write_bytes(pack.read_bytes().replace(b"PK", b"pk", 1))
    with pytest.raises(CommandError, match="was changed"):
        call_command("verify_pack", pack, key=key)
    with pytest.raises(CommandError, match="64 hexadecimal"):
        call_command("verify_pack", pack, key="abc")
