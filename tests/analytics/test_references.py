"""The reference by which a dashboard names an offender leads to their record, for those who may."""

from orders.operations import sealing
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver
from tests.support.scripted import person


def test_a_reference_finds_its_offender_for_those_who_may_read_records(dept):
    photo, _ = dept.book(surname="Wanted"), dept.book(surname="Bystander")
    reference = str(photo.booking.offender)

    def search(text, role="supervisor", where=dept):
        return where.browser(role).get("/admin/mugshots/offender/", {"q": text})

    for typed in (reference, reference.lower(), reference.split()[-1]):
        page = body(search(typed))
        assert "Wanted" in page and "Bystander" not in page
    assert search(reference, "analyst").status_code == 403
    assert "Wanted" not in body(search(reference, where=DepartmentDriver()))
    sealing.seal(dept.system, subject=person(photo), reference="24-1")
    assert "Wanted" not in body(search(reference))
