import json
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from ledger import checkpoints, hashing
from ledger.models import Chain, Envelope, Payload
from ledger.verification import Broken, verify
from tests.support.tampering import triggers_off


@pytest.fixture
def chain(dept):
    dept.fill(2)
    return dept.department.id


def event(chain, position):
    return Envelope.objects.filter(chain=chain, position=position)


def broken_at():
    with pytest.raises(Broken) as caught:
        verify()
    return caught.value.chain, caught.value.position, caught.value.problem


def rehash(chain):
    """What a forger who owns the database would do after changing it."""
    previous, position = hashing.GENESIS, 0
    for envelope in Envelope.objects.filter(chain=chain).order_by("position"):
        envelope.payload_digest = hashing.payload_digest(
            envelope.payload.salt, envelope.payload.text
        )
        envelope.previous_hash = previous
        envelope.hash = previous = hashing.envelope_hash(vars(envelope))
        envelope.save()
        position = envelope.position
    Chain.objects.filter(id=chain).update(position=position, hash=previous)


def test_an_altered_payload_is_caught(chain):
    with triggers_off():
        Payload.objects.filter(event__in=event(chain, 3)).update(text='{"details":{}}')
    assert broken_at() == (chain, 3, "the payload was altered")


@pytest.mark.parametrize("column", ["type", "occurred_at", "actor", "version"])
def test_an_altered_envelope_is_caught(chain, column):
    forged = {"type": "other", "occurred_at": timezone.now(), "actor": chain, "version": 9}
    with triggers_off():
        event(chain, 4).update(**{column: forged[column]})
    assert broken_at() == (chain, 4, "the envelope was altered")


@pytest.mark.parametrize("position", [1, 5, 10])
def test_a_removed_event_is_caught_at_the_start_middle_or_end(chain, position):
    assert Chain.objects.get(id=chain).position == 10
    with triggers_off():
        event(chain, position).delete()
    assert broken_at() == (chain, position, "the event is missing")


def test_a_payload_removed_without_an_erasure_is_caught(chain):
    with triggers_off():
        Payload.objects.filter(event__in=event(chain, 3)).delete()
    assert broken_at()[:2] == (chain, 3)


def test_a_whole_chain_removed_is_caught(chain):
    with triggers_off():
        Envelope.objects.filter(chain=chain).delete()
        Chain.objects.filter(id=chain).delete()
    assert broken_at()[:2] == (chain, 1)


def test_a_checkpoint_exposes_a_chain_rewritten_with_fresh_hashes(chain):
    checkpoints.sign_all(at=timezone.now())
    with triggers_off():
        Payload.objects.filter(event__in=event(chain, 3)).update(text='{"details":{}}')
        rehash(chain)
    assert broken_at() == (chain, 10, "the chain up to here differs from its signed checkpoint")


def test_a_checkpoint_exposes_a_chain_shortened_with_its_head(chain):
    checkpoints.sign_all(at=timezone.now())
    with triggers_off():
        event(chain, 10).delete()
        rehash(chain)
    assert broken_at() == (chain, 10, "the event is missing")


def test_a_checkpoint_under_another_key_is_refused(chain, settings):
    real, settings.LEDGER_SIGNING_KEY = settings.LEDGER_SIGNING_KEY, "ab" * 32
    checkpoints.sign(Chain.objects.get(id=chain), at=timezone.now())
    settings.LEDGER_SIGNING_KEY = real
    assert broken_at() == (chain, 10, "the checkpoint's signature is not valid")


def test_the_command_names_the_first_bad_chain_and_position(chain):
    printed = StringIO()
    call_command("verify_ledger", "--json", stdout=printed)
    assert json.loads(printed.getvalue()) == {"ok": True, "events": 11}
    with triggers_off():
        event(chain, 6).delete()
    printed = StringIO()
    with pytest.raises(CommandError, match="position 6"):
        call_command("verify_ledger", "--json", stdout=printed)
    result = json.loads(printed.getvalue())
    assert (result["ok"], result["chain"], result["position"]) == (False, str(chain), 6)


def test_exported_checkpoints_expose_a_forger_who_also_removed_the_stored_ones(
    dept, chain, settings, tmp_path
):
    with (tmp_path / "kept.json").open("w") as kept:
        call_command("sign_checkpoints", "--json", stdout=kept)
    shutil.rmtree(settings.LEDGER_CHECKPOINTS)
    with triggers_off():
        Payload.objects.filter(event__in=event(chain, 10)).delete()
        event(chain, 10).delete()
        rehash(chain)
    assert verify() == 10
    with pytest.raises(CommandError, match="position 10"):
        call_command("verify_ledger", "--checkpoints", tmp_path / "kept.json")
    assert b"failed its last verification" in dept.browser("administrator").get("/admin/").content
