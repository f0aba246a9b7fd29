from django.utils import timezone

from analytics.models import NightlyRun, ViewingFact
from demo.seed import demo_department, seed
from ledger.models import Envelope
from tests.support.drivers import PASSWORD
from witnesses.models import Case, Override, Witness


def test_the_demo_is_a_past_year_of_work_marked_as_simulated_with_some_left_to_do(db):
    now = timezone.now()
    seed(password=PASSWORD, people=40, at=now)
    runs = NightlyRun.objects.filter(department=demo_department())
    assert [run.status for run in runs] == ["completed"] * 4
    assert set(ViewingFact.objects.values_list("drill", flat=True)) == {True, False}
    assert (now.date() - ViewingFact.objects.earliest("day").day).days > 300
    assert not Envelope.objects.filter(type__startswith="witnesses", occurred_at__gt=now).exists()
    assert all("simulated" in case.summary for case in Case.objects.all())
    assert all("Simulated" in witness.name for witness in Witness.objects.all())
    drills = ViewingFact.objects.filter(drill=True, rank__isnull=False)
    assert drills and all(drill.own_rank == drill.rank for drill in drills)
    assert Override.objects.filter(decision="pending").count() == 1
