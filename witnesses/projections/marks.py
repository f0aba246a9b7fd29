from ledger.registry import Record, projects
from witnesses.events.marks import MarksChanged
from witnesses.models import Showing
from witnesses.terms import Verdict


@projects(MarksChanged)
def marks_changed(record: Record[MarksChanged]) -> None:
    event = record.event
    on_page = Showing.objects.filter(session=record.stream, page__number=event.number)
    on_page.filter(place__in=event.ticked).update(verdict=Verdict.SIMILAR)
    on_page.filter(place__in=event.unticked).update(verdict="")
