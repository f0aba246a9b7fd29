import signal
import socket
import threading
from http.client import HTTPConnection
from os.path import samestat
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from accounts.models import Department
from hosting import cli
from hosting.local import processes
from hosting.local.home import LocalError
from web.commands import MugbookCommand, whole_number

LOOPBACK = "127.0.0.1"


class Command(MugbookCommand):
    help = "Run the database, broker, workers, scheduler and web server until interrupted."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port", type=whole_number(0, 65535), default=8000, help="0 takes any free one"
        )

    def prepare(self) -> list[str]:
        """Runs before anything is served. Returns the lines to print under the address."""
        if Department.objects.filter(demo=False).exists():
            return []
        return ["There is no department yet. In another terminal: mugbook create_department SLUG"]

    def handle(self, *, port: int, **_: Any) -> None:
        home = settings.HOME.stat()
        with _bound(port) as listener:
            notes, port = self.prepare(), listener.getsockname()[1]
            connection.close()
            stop = threading.Event()
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, lambda *_: stop.set())
            children = [
                processes.ranking_worker(),
                processes.web(f"fd://{listener.fileno()}", [listener.fileno()]),
                processes.job_worker(),
                processes.beat(settings.HOME),
                processes.photo_worker(),
            ]
            with processes.running(settings.HOME, children):
                while not stop.wait(0.2) and not _healthy(port):
                    self._revive([])
                    if dead := [child.name for child in children if not child.running]:
                        raise CommandError(
                            f"{dead[0]} did not start. See {settings.HOME}/logs/{dead[0]}.log."
                        )
                if not stop.is_set():
                    address = f"http://{LOOPBACK}:{port}/"
                    lines = [f"Mugbook is running at {address}", *notes, "Press Ctrl-C to stop."]
                    self.report({"address": address, "notes": notes}, "\n".join(lines))
                    self.stdout.flush()
                while not stop.wait(1):
                    if not (settings.HOME.exists() and samestat(home, settings.HOME.stat())):
                        raise CommandError(
                            f"{settings.HOME} was moved or deleted, so Mugbook has stopped."
                        )
                    self._revive(children)

    def _revive(self, children: list[processes.Process]) -> None:
        dead = [child for child in children if not child.running]
        names = [child.name for child in dead]
        try:
            for child in dead:
                child.ask_to_stop()
                child.reap()
                child.start(settings.HOME)
            names += cli.servers.revive() if cli.servers else []
        except (LocalError, OSError) as error:
            self.stderr.write(str(error))
        for name in names:
            self.stderr.write(f"{name} stopped, and is being restarted.")


def _bound(port: int) -> socket.socket:
    """Bound here, so that a busy port is refused at once and not after the slow work."""
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((LOOPBACK, port))
    except OSError as error:
        listener.close()
        raise CommandError(
            f"Cannot use port {port}: {error.strerror}. Choose another with --port."
        ) from error
    return listener


def _healthy(port: int) -> bool:
    client = HTTPConnection(LOOPBACK, port, timeout=5)
    try:
        client.request("GET", "/healthz")
        return client.getresponse().status == 200
    except OSError:
        return False
    finally:
        client.close()
