"""Bodies sent in chunks. Django takes a body with no Content-Length to be empty."""

from io import BytesIO, RawIOBase
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.handlers.wsgi import WSGIRequest
from gunicorn.http.errors import ParseException

MAX_UPLOAD_BYTES = 20 * 2**30
# Set in the environment of a request whose chunks could not be read.
CUT_SHORT = "mugbook.cut_short"


class ChunkedRequest(WSGIRequest):
    """Gives a chunked body a length, so that it is read and limited like any other."""

    def __init__(self, environ: dict[str, Any]) -> None:
        if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
            _give_length(environ)
        super().__init__(environ)


def _give_length(environ: dict[str, Any]) -> None:
    stream, small = environ["wsgi.input"], settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    try:
        start = stream.read(small + 1)
    except (OSError, ParseException):
        environ[CUT_SHORT] = True
        return
    # Only an upload may be longer, and its rest stays unread until its sender has been checked.
    length = len(start) if len(start) <= small else MAX_UPLOAD_BYTES
    environ["CONTENT_LENGTH"], environ["wsgi.input"] = str(length), _Resumed(start, stream)


class _Resumed(RawIOBase):
    """What was read already, then the rest. It refuses at the limit, where Django would cut."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest, self._left = BytesIO(start), rest, MAX_UPLOAD_BYTES

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        self._left -= len(data)
        if not self._left and self._rest.read(1):
            raise RequestDataTooBig
        buffer[: len(data)] = data
        return len(data)
