from dataclasses import replace

from accounts.models import Department
from analytics.core.evidence import Evidence
from mugshots.predictions.queries import codes_of


def with_predictions(department: Department, evidence: Evidence) -> Evidence:
    """Call it inside the snapshot that the evidence was read in."""
    predicted = codes_of(department, evidence.photos.key, width=len(evidence.changeable))
    return replace(evidence, predicted=predicted)
