from datetime import date, datetime, timedelta

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.models import Department
from analytics.events import Census
from analytics.models import NightlyRun
from mugshots.models import Offender

RETRY_AFTER = timedelta(hours=1)
Status = NightlyRun.Status


def runs(department: Department) -> QuerySet[NightlyRun]:
    """Oldest first. The large columns load only when read."""
    found = NightlyRun.objects.filter(department=department).order_by("position")
    return found.defer("report", "selection", "feature_keys")


def completed_runs(department: Department) -> QuerySet[NightlyRun]:
    return runs(department).filter(status=Status.COMPLETED)


def last_census(department: Department) -> Census | None:
    counted = runs(department).filter(census__isnull=False).values_list("census", flat=True).last()
    return Census(**counted) if counted else None


def night_of(department: Department, moment: datetime) -> date:
    """The date of the latest run time that has passed, on the department's own clock."""
    local = moment.astimezone(department.zone)
    return local.date() - timedelta(days=local.hour < department.nightly_hour)


def is_due(department: Department, moment: datetime) -> bool:
    """True from the run's hour until a run completes, so a missed night is caught up.

    Also while one claims to be running: the run's lock tells whether it was killed.
    """
    if runs(department).filter(status=Status.RUNNING).exists():
        return True
    tonight = runs(department).filter(night__gte=night_of(department, moment))
    just_failed = tonight.filter(status=Status.FAILED, finished_at__gt=moment - RETRY_AFTER)
    return not (tonight.filter(status=Status.COMPLETED).exists() or just_failed.exists())


def failed_run(department: Department) -> NightlyRun | None:
    """The latest run that ended, if it failed."""
    latest = runs(department).exclude(status=Status.RUNNING).last()
    return latest if latest and latest.status == Status.FAILED else None


def holder_of(column: str) -> Subquery:
    """The offender whom that column names or, after a merge, the one who holds their bookings."""
    named = Offender.with_sealed.filter(id=OuterRef(column))
    return Subquery(named.values_list(Coalesce("merged_into", "id")))
