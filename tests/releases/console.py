"""Runs inside `mugbook shell`: serves HTTP, and runs the commands that come on standard input.

One process does both, because starting Python is most of what a command costs. It also
stands in for the job worker, as the command `run_import`.
"""

import json
import sys
from contextlib import redirect_stdout
from datetime import timedelta
from io import StringIO
from threading import Thread
from wsgiref.simple_server import WSGIRequestHandler, make_server

from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.utils import timezone

from mugshots.tasks import run_import


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def main(seconds_ahead):
    """The clock is moved to the fixture's own day, so that its tokens and drafts never lapse."""
    real_now = timezone.now
    timezone.now = lambda: real_now() + timedelta(seconds=seconds_ahead)
    server = make_server("127.0.0.1", 0, get_wsgi_application(), handler_class=QuietHandler)
    Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        with redirect_stdout(StringIO()) as printed:
            try:
                if name == "run_import":
                    run_import(*arguments)
                else:
                    call_command(name, *arguments, "--json")
                refusal = None
            except Exception as error:
                refusal = repr(error)
        print(json.dumps([printed.getvalue(), refusal]), flush=True)
