"""What a coding's values meant when they were given."""

from ledger.queries import history
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.codings import CodingCorrected, CodingRecorded
from mugshots.models import Catalogue, Coding


def wording_of(coding: Coding) -> dict[str, CatalogueEntry]:
    """By key. A correction moves a coding to a later catalogue, but not the values that it kept."""
    versions = dict.fromkeys(coding.values, coding.catalogue_id)
    for envelope in history(coding.department_id, [coding.id]):
        event = (record := envelope.record()) and record.event
        if isinstance(event, CodingRecorded):
            versions = dict.fromkeys(versions, event.catalogue)
        elif isinstance(event, CodingCorrected):
            versions |= dict.fromkeys(event.changed, event.catalogue)
    catalogues = Catalogue.objects.in_bulk(set(versions.values()))
    return {key: catalogues[versions[key]].entries[key] for key in coding.values}
