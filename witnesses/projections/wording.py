from ledger.registry import Record, projects
from witnesses.events.wording import WordingPublished
from witnesses.models import Wording


@projects(WordingPublished)
def wording_published(record: Record[WordingPublished]) -> None:
    event = record.event
    Wording.objects.create(**Wording.origin(record), number=event.number, **dict(event.text))
