from django.db import models

from accounts.models import DepartmentRecord


class NightlyRun(DepartmentRecord):
    """Features in `report` and `selection` are named by their index in `feature_keys`."""

    class Status(models.TextChoices):
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"

    night = models.DateField()
    status = models.CharField(max_length=16, choices=Status)
    finished_at = models.DateTimeField("finished", null=True)
    summary = models.TextField()
    ledger_position = models.BigIntegerField(null=True)
    feature_keys = models.JSONField(null=True)
    report = models.JSONField(null=True)
    selection = models.JSONField(null=True)
    model_trial = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Run for {self.night}"
