"""Rule 26: a change is made to all of a lineup's photos alike, and the originals are kept."""

import re
from hashlib import sha256
from io import BytesIO

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from ledger import replay
from ledger.models import Payload
from ledger.refusals import Invalid
from mugshots import storage
from mugshots.events.photos import Framing
from mugshots.images import SIZE, placeholder
from mugshots.models import Photo
from orders.operations.expungement import expunge
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.drivers import portrait
from tests.support.scenarios import files_of
from witnesses.events.lineup_changes import Cover
from witnesses.models import Lineup, Suspect
from witnesses.operations import cases, lineup_changes, sessions
from witnesses.queries.lineup_photos import repeats_suspect

CORNER = Cover.at((0.1, 0.1, 0.3, 0.2))


def changed(scenario, suspect=None):
    lineup, act = scenario.lineup(suspect), scenario.act
    lineup_changes.choose_suspect_photo(act, lineup=lineup.id, framing=Framing(zoom=1.05))
    lineup_changes.change_photos(act, lineup=lineup.id, grey=True, covers=[CORNER])
    lineup_changes.swap_filler(act, lineup=lineup.id, number=2)
    return lineup.id


def is_stored(scenario, file):
    return default_storage.exists(storage.name_of(scenario.dept.department.id, file))


def test_rule_26_the_witness_gets_every_photo_changed_alike_even_a_later_fillers(scenario):
    gallery = dict(Photo.objects.values_list("id", "shown_sha256"))
    lineup, desk = changed(scenario), scenario.dept.browser("investigator")
    previews = {desk.get(f"/lineups/{lineup}/members/{n}/").content for n in range(6)}
    viewer = scenario.dept.present(lineup).acknowledge()
    witness = viewer.browser()
    page = body(witness.get(f"/witness/{viewer.id}/"))
    sources = dict.fromkeys(re.findall(r'<img [^>]*src="([^"]+)"', page))
    served = [witness.get(source).content for source in sources]
    assert set(served) == previews
    assert [sha256(jpeg).hexdigest() for jpeg in served] == [s.sha256 for s in viewer.on_page]
    assert len({jpeg.partition(b"\xff\xda")[0] for jpeg in served}) == 1
    for jpeg in served:
        pixels = np.asarray(Image.open(BytesIO(jpeg)), dtype=int)
        assert pixels.shape == (SIZE[1], SIZE[0], 3)
        assert np.ptp(pixels, axis=2).max() == 0
        assert np.abs(pixels[100:170, 80:208] - 40).max() <= 2
    viewer.answer().finish()
    storage.sweep(scenario.dept.department.id)
    row = Lineup.objects.get()
    assert dict(Photo.objects.values_list("id", "shown_sha256")) == gallery
    assert sorted(row.copies.values()) == sorted(gallery[each.photo] for each in row.members)
    recorded = [desk.get(f"/showings/{s.id}/image/").content for s in viewer.session.showings.all()]
    assert set(recorded) == previews


def test_rule_26_the_printed_lineup_is_changed_too_and_the_pack_holds_both(scenario):
    viewer = scenario.dept.present(changed(scenario), on_paper=True)
    row = Lineup.objects.get()
    assert {showing.sha256 for showing in viewer.session.showings.all()} == set(row.files)
    sessions.abandon_session(scenario.act, session=viewer.id, reason="The witness left")
    held = {sha256(content).hexdigest() for content in files_of(scenario.pack()).values()}
    assert len(held & {*row.copies, *row.copies.values()}) == 12


def test_rules_18_and_19_a_changed_copy_is_sealed_and_expunged_with_its_original(scenario):
    dept, desk = scenario.dept, scenario.dept.browser("investigator")
    viewer = dept.present(changed(scenario)).acknowledge().answer().finish()
    row, showing = Lineup.objects.get(), viewer.session.showings.get(photo=scenario.culprit.id)
    seal(dept.system, subject=showing.offender, reference="S-1")
    for address in (f"/showings/{showing.id}/image/", f"/lineups/{row.id}/members/0/"):
        assert desk.get(address).content == placeholder()
    cases.close_case(scenario.act, case=scenario.id, reason="Done")
    expunge(dept.system, subject=showing.offender, reference="E-1")
    kept = [file for file in row.files if is_stored(scenario, file)]
    assert kept == Lineup.objects.get().files == sorted(set(row.files) - {showing.sha256})
    assert not Payload.objects.filter(text__contains=showing.sha256).exists()
    assert replay.differences() == {}


def test_rule_14_a_changed_photo_still_counts_as_seen_under_another_name(scenario):
    dept, image = scenario.dept, portrait(777)
    viewer = dept.present(changed(scenario, dept.suspect(scenario.id, image=image, sex="M")))
    showing = (
        viewer.acknowledge()
        .answer()
        .finish()
        .session.showings.get(photo=Lineup.objects.get().suspect_id)
    )
    served = dept.browser("investigator").get(f"/showings/{showing.id}/image/").content
    assert sha256(served).hexdigest() == showing.sha256
    # As if that same file were now put forward for someone else.
    lineup = Lineup.objects.get()
    lineup.suspect = Suspect.objects.get(id=dept.suspect(scenario.id, scenario.culprit))
    assert repeats_suspect(lineup)
    lineup.witness_id = scenario.described_by("Second Witness")
    assert not repeats_suspect(lineup)


def test_a_cover_that_is_inside_out_outside_or_too_much_is_refused(scenario):
    lineup, five = scenario.lineup().id, [(n / 9, 0, 0.9, 0.1) for n in range(5)]
    for boxes in ([(0.5, 0.1, 0.4, 0.2)], [(0.9, 0.9, 1.1, 1)], [(0, 0, 1, 0.6)], five):
        with pytest.raises(Invalid, match=r"[Cc]over"):
            lineup_changes.change_photos(
                scenario.act, lineup=lineup, covers=[*map(Cover.at, boxes)]
            )
