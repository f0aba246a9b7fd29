from datetime import date

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from ledger import replay
from ledger.models import Envelope
from mugshots.admin.base import GalleryAdmin
from mugshots.models import Booking, Coding, Feature, Offender, Photo
from mugshots.queries import current_catalogue
from mugshots.search import finding
from tests.support.addresses import body
from tests.support.drivers import PASSWORD, look, picture
from web.admin.keyset import CappedPaginator

MUGSHOTS = "/admin/mugshots"


@pytest.fixture
def admin(dept):
    return dept.browser("administrator")


def test_a_gallery_is_built_in_the_admin_through_events_alone(dept, admin):
    assert (
        admin.post(f"{MUGSHOTS}/offender/add/", {"surname": "Okafor", "sex": "M"}).status_code
        == 302
    )
    offender = Offender.objects.get()
    marks = "Tattoo, neck, a swallow, blue\nscar"
    admin.post(
        f"{MUGSHOTS}/booking/add/",
        {"offender": offender.id, "booking_number": "007", "marks": marks},
    )
    booking = Booking.objects.get()
    assert booking.marks == [
        {"kind": "tattoo", "place": "neck", "description": "a swallow, blue"},
        {"kind": "scar", "place": "", "description": ""},
    ]
    admin.post(
        f"{MUGSHOTS}/photo/add/",
        {"booking": booking.id, "file": SimpleUploadedFile("a.png", picture())},
    )
    photo = Photo.objects.get()
    assert f"/photos/{photo.id}/" in body(admin.get(f"{MUGSHOTS}/coding/add/?photo={photo.id}"))
    admin.post(
        f"{MUGSHOTS}/coding/add/?photo={photo.id}", {"feature:nose": "4", "feature:chin": "0"}
    )
    assert Coding.objects.get().values == {"nose": 4, "chin": None}

    history = body(admin.get(f"{MUGSHOTS}/offender/{offender.id}/history/"))
    for sentence in (
        "was registered",
        "Booking 007 was recorded",
        "A photo was added",
        "coded on 2 features",
    ):
        assert sentence in history
    assert f"/photos/{photo.id}/" in body(admin.get(f"{MUGSHOTS}/offender/?q=oka"))
    assert replay.differences() == {}
    assert not LogEntry.objects.exists()


def test_a_refusal_appears_beside_its_field_and_keeps_what_was_typed(dept, admin):
    dept.book(person_id="A-1")
    before = dept.position
    page = admin.post(f"{MUGSHOTS}/offender/add/", {"person_id": "A-1", "surname": "Typed"})
    assert page.context["adminform"].form.errors == {
        "person_id": ["Another offender has this person ID."]
    }
    assert 'value="Typed"' in body(page)
    assert dept.position == before


def test_of_two_people_editing_one_record_the_second_is_told(dept, admin):
    address = f"{MUGSHOTS}/offender/{dept.book().booking.offender_id}/change/"
    version = admin.get(address).context["adminform"].form["expected_version"].value()
    assert admin.post(address, {"surname": "First", "expected_version": version}).status_code == 302
    assert "changed after you opened it" in body(
        admin.post(address, {"surname": "Second", "expected_version": version})
    )
    assert Offender.objects.get().surname == "First"


def test_a_form_sent_twice_is_saved_once(admin):
    form = {"username": "twice", "roles": ["coder"], "password": PASSWORD, "request_key": "k"}
    assert [admin.post("/admin/accounts/user/add/", form).status_code for _ in range(2)] == [
        302,
        302,
    ]
    assert User.objects.get(username="twice").check_password(PASSWORD)
    assert "already submitted" in body(
        admin.post("/admin/accounts/user/add/", form | {"username": "other"})
    )


def test_events_are_read_only_and_nothing_is_deleted(dept, admin):
    photo, event = dept.book(), Envelope.objects.filter(chain=dept.department.id).last()
    assert admin.get(f"/admin/ledger/envelope/{event.id}/change/").status_code == 200
    for address in (
        "/admin/ledger/envelope/add/",
        f"/admin/ledger/envelope/{event.id}/change/",
        f"/admin/ledger/envelope/{event.id}/delete/",
        f"{MUGSHOTS}/photo/{photo.id}/delete/",
    ):
        assert admin.post(address, {"post": "yes"}).status_code == 403


def test_list_filters_work_and_other_columns_cannot_be_probed(dept, admin):
    dept.book(sex="F"), dept.book(sex="M")
    assert admin.get(f"{MUGSHOTS}/offender/?sex__exact=F").context["cl"].result_count == 1
    assert admin.get(f"{MUGSHOTS}/photo/?coded=no").context["cl"].result_count == 2
    assert admin.get("/admin/accounts/user/?password__startswith=md5").status_code == 400


def test_rewording_a_feature_publishes_a_version_and_old_codings_keep_their_meaning(dept, admin):
    photo, nose = dept.book(look(5, 1)), Feature.objects.get(key="nose")
    form = {"label": "Nose size", "low": "small", "high": "large"}
    admin.post(f"{MUGSHOTS}/feature/{nose.id}/change/", form)
    admin.post(f"{MUGSHOTS}/feature/add/", form | {"key": "neck"})
    catalogue = current_catalogue(dept.department.id)
    assert (catalogue.number, catalogue.entries["nose"].label, catalogue.keys[-1]) == (
        3,
        "Nose size",
        "neck",
    )
    assert photo.codings.get().values == look(5, 1)
    swapped = admin.post(
        f"{MUGSHOTS}/feature/{nose.id}/change/", form | {"low": "large", "high": "small"}
    )
    assert "would reverse every existing coding" in body(swapped)


def test_typed_markup_stays_text(dept, admin):
    offender = dept.book(surname="<script>x</script>").booking.offender
    for address in ("offender/", f"offender/{offender.id}/change/", "booking/"):
        page = body(admin.get(f"{MUGSHOTS}/{address}"))
        assert "&lt;script&gt;x" in page
        assert "<script>x" not in page


@pytest.mark.parametrize("typed", ["muno", "Muñoz, Jo", "jose munoz", "MUNOZ JOSE", "a-1", "412"])
def test_a_person_is_found_by_name_either_way_round_or_by_a_number(dept, admin, typed):
    dept.book(surname="Other")
    facts = {"surname": "Muñoz", "given_names": "José A", "person_id": "A-1"}
    booking = dept.book(booking_number="00412", **facts).booking
    for kind, found in (("booking", booking), ("offender", booking.offender)):
        assert list(admin.get(f"{MUGSHOTS}/{kind}/", {"q": typed}).context["cl"].result_list) == [
            found
        ]


def test_a_likely_duplicate_is_merged_from_the_review_list_and_returns_if_undone(dept, admin):
    twin = {"surname": "Twin", "birth_date": "1980-01-01"}
    _, second = (dept.book(**twin).booking.offender_id for _ in range(2))

    def listed(kind):
        return list(admin.get(f"{MUGSHOTS}/{kind}/").context["cl"].result_list)

    (pair,) = listed("duplicate")
    admin.post(f"{MUGSHOTS}/duplicate/{pair.id}/do/merge/")
    assert (listed("duplicate"), len(listed("offender"))) == ([], 1)
    admin.post(f"{MUGSHOTS}/offender/{second}/do/undo-merge/")
    assert (listed("duplicate"), len(listed("offender"))) == ([pair], 2)


@pytest.mark.parametrize(
    ("kind", "terms"),
    [
        ("booking", ""),
        ("booking", "o=4"),
        ("booking", "o=-4"),
        ("photo", "coded=no"),
        ("photo", "taken_on__isnull=True"),
    ],
)
def test_a_long_list_leads_on_to_every_row_once(dept, admin, monkeypatch, kind, terms):
    for year in (2020, None, 2019, 2020, None, 2020, None):
        dept.book(booked_on=year and date(year, 1, 1))
    address = f"{MUGSHOTS}/{kind}/"
    whole = list(admin.get(f"{address}?{terms}").context["cl"].result_list)
    monkeypatch.setattr(CappedPaginator, "most", 2)
    monkeypatch.setattr(GalleryAdmin, "list_per_page", 1)
    seen, onward = [], f"?{terms}"
    while onward:
        listing = admin.get(address + onward).context["cl"]
        seen += listing.result_list
        more = listing.page_num < listing.paginator.num_pages
        onward = listing.get_query_string({"p": 2}) if more else listing.onward
    assert (seen, len(seen)) == (whole, 7)
    assert 'name="after"' not in body(admin.get(f"{address}?after={seen[0].id}"))
    assert admin.get(f"{address}?after=nothing").status_code == 302


def test_a_rows_link_leads_back_to_the_filtered_list(dept, admin):
    person = dept.book(sex="F").booking.offender_id
    page = body(admin.get(f"{MUGSHOTS}/offender/?sex__exact=F"))
    assert f'{person}/change/?_changelist_filters=sex__exact%3DF"' in page


def test_a_search_that_matches_too_many_says_so(dept, admin, monkeypatch):
    monkeypatch.setattr(finding, "MOST", 1)
    dept.book(surname="Smith"), dept.book(surname="Smyth")
    api = dept.api("supervisor")
    for typed, incomplete in (("sm", True), ("smi", False)):
        page = body(admin.get(f"{MUGSHOTS}/booking/", {"q": typed}))
        assert ("not all are listed" in page) == incomplete
        reply = api.get("/api/v1/offenders/", {"search": typed})
        assert ("Search-Incomplete" in reply) == incomplete
    assert api.get("/api/v1/offenders/", {"search": "a\0"}).status_code == 400
    assert admin.get(f"{MUGSHOTS}/offender/", {"q": "a\0"}).status_code < 500
