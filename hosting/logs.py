"""One JSON object a line, with no personal data in it."""

import json
import logging
from datetime import UTC, datetime
from traceback import extract_tb


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            **getattr(record, "fields", {}),
        }
        error = record.exc_info[1] if record.exc_info else None
        # An exception's text, and the arguments logged with it, can quote a name or a row.
        line["message"] = str(record.msg) if error else record.getMessage()
        causes: list[object] = []
        while error and len(causes) < 5:
            frames = [f"{f.filename}:{f.lineno} {f.name}" for f in extract_tb(error.__traceback__)]
            causes.append({"type": type(error).__name__, "stack": frames})
            error = error.__cause__ or error.__context__
        return json.dumps(line | ({"errors": causes} if causes else {}), default=str)
