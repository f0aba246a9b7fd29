from ledger.blackouts import blacked_out
from ledger.registry import Record, projects
from witnesses import events
from witnesses.models import COLUMNS_OF_TEXT


@projects(events.TextRedacted)
def text_redacted(record: Record[events.TextRedacted]) -> None:
    """On a replay the rows come from restated events, and this changes nothing more."""
    for each in record.event.blackouts:
        column = each.path.partition(".")[0]
        for model, columns in COLUMNS_OF_TEXT.items():
            if column in columns:
                row = model._default_manager.filter(id=each.row)
                for values in row.values(column):
                    row.update(**blacked_out(values, each.path, each.places))
