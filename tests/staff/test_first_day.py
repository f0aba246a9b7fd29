"""The checklist on a new department's home page."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from mugshots.predictions.models import PhotoWork, Predictor
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, WitnessDriver
from witnesses.operations import drills

TITLE = "Get ready for your first witness"


def test_the_checklist_follows_the_department_and_goes_when_it_is_done(db):
    dept = DepartmentDriver()
    admin = dept.browser("administrator")

    def home():
        return body(admin.get("/"))

    assert "0 of 4 steps" in home() and "code 25 photos" in home()
    dept.fill(26), dept.book()
    assert "1 of 4 steps" in home() and "26 coded so far" in home() and "code 27 photos" in home()

    admin.post("/checklist/photo-model/")
    dept.department.refresh_from_db()
    assert dept.department.photo_model and "Switch on the photo model" not in home()
    work = {"heard_at": timezone.now(), "progress": {"download": [300e6, 1500e6]}}
    PhotoWork.objects.create(department=dept.department, **work)
    assert "300 of 1,500 MB" in home()
    PhotoWork.objects.update(problem="Put its files in /models.")
    assert "Put its files in /models." in home()

    viewer = WitnessDriver(dept, drills.start_drill(dept.act("investigator")))
    assert "2 of 4 steps" in home()
    earlier = viewer.act
    earlier.at -= timedelta(seconds=11)
    drills.show_target(earlier)
    viewer.view().finish()
    assert "3 of 4 steps" in home()
    row = {"position": 1, "created_at": timezone.now(), "photos": 0, "agreement": {}, "groups": []}
    Predictor.objects.create(id=uuid4(), department=dept.department, **row)
    assert TITLE not in home()


def test_only_administrators_see_the_checklist_and_dismissing_it_is_for_that_department(db):
    dept, other = DepartmentDriver(), DepartmentDriver()
    assert TITLE not in body(dept.browser("supervisor").get("/"))
    admin = dept.browser("administrator")
    for _ in range(2):
        assert TITLE not in body(admin.post("/checklist/dismiss/", follow=True))
    assert TITLE in body(other.browser("administrator").get("/"))
