"""An operator's slips, made on an installation of its own through the `mugbook` command."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.fault_checks import require, until
from benchmarks.served import PATIENCE, children_of
from tests.support.installation import Installation, Site

UPLOAD_START = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'


def drill_slips() -> None:
    with TemporaryDirectory(prefix="mugbook-slips-") as folder, ExitStack() as stack:
        for name, slip in _Slips(Path(folder), stack).all().items():
            started = time.monotonic()
            note = slip()
            print(f"{name:30}{time.monotonic() - started:6.1f} s, {note}", flush=True)


class _Slips:
    """Each begins as the one before it left things."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self.stack, self.temporary = folder, stack, folder / "temporary"
        self.temporary.mkdir()
        # Too long a path for a socket.
        self.mugbook = self._installation("a long name " * 9)
        self.port = 0

    def all(self) -> dict[str, Callable[[], str]]:
        return {
            "Kill during the first start": self.kill_first_start,
            "A second up": self.second_up,
            "Temporary folder cleaned": self.clean_temporary_folder,
            "Home copied while running": self.copy_home,
            "Every child of up killed": self.kill_children,
            "up killed": self.kill_up,
            "Signing key lost": self.lose_key,
            "Home moved while running": self.move_home,
        }

    def kill_first_start(self) -> str:
        first = self._spawn()
        until((self.mugbook.home / "postgres.new/PG_VERSION").exists)
        first.kill()
        first.wait()
        self._start()
        account = self.mugbook.json("create_department", "north")
        self.token = self.site.first_token(account["username"], account["password"])
        return "it starts all the same"

    def second_up(self) -> str:
        self._refused("already running", "up", "--port", "0")
        return "refused"

    def clean_temporary_folder(self) -> str:
        upload = HTTPConnection("127.0.0.1", self.port)
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "multipart/form-data; boundary=x",
            "Content-Length": str(10**9),
        }
        upload.request("POST", "/api/v1/imports/", UPLOAD_START + bytes(20_000_000), headers)
        until(lambda: any(size > 15_000_000 for size in self._unnamed_files(self.mugbook.home)))
        used = [*self._unnamed_files(self.temporary), *self.temporary.iterdir()]
        upload.close()
        require(not used, "the system's temporary folder was used")
        shutil.rmtree(self.temporary)
        require(self._healthy(), "it needed the temporary folder")
        return "it held nothing, even during an upload"

    def copy_home(self) -> str:
        copy, before = self._installation("copy"), self._servers()
        # It complains of any file that goes meanwhile.
        subprocess.run(["cp", "-a", self.mugbook.home, copy.home], capture_output=True)
        copy.json("create_department", "south")
        require(not copy.processes(), "the copy left a process behind")
        self._refused("no department", "nightly", "--department", "south")
        require(self._servers() == before, "the original's servers were stopped")
        return "only the copy changed"

    def kill_children(self) -> str:
        children = children_of(self.up.pid)
        for pid in children:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        until(lambda: not set(children) & set(children_of(self.up.pid)) and self._healthy())
        return f"all {len(children)} were replaced"

    def kill_up(self) -> str:
        self.up.kill()
        self.up.wait()
        self._start()
        self._stop()
        self._start()
        return "it is back on the same port, and then stops whole"

    def lose_key(self) -> str:
        key, backup = self.mugbook.home / "secrets/signing", self.folder / "backup.tar"
        kept = key.rename(self.folder / "signing")
        self._refused(str(key), "backup", backup)
        require(not (key.exists() or backup.exists()), "a key or a backup was made")
        kept.rename(key)
        return "the backup is refused, and the file named"

    def move_home(self) -> str:
        old, self.mugbook = self.mugbook, self._installation("moved")
        old.home.rename(self.mugbook.home)
        self.up.wait(PATIENCE)
        require(not (old.processes() or self.mugbook.processes()), "a process was left behind")
        self._start()
        require(self.site.api("users", token=self.token)["results"], "its records were lost")
        self._stop()
        return "it stops, and starts in the new place"

    def _installation(self, name: str) -> Installation:
        return Installation(self.folder / name, TMPDIR=str(self.temporary))

    def _spawn(self) -> subprocess.Popen[str]:
        command = [*self.mugbook.program, "up", "--port", str(self.port)]
        environment = self.mugbook.environment
        process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def _start(self) -> None:
        self.up = self._spawn()
        assert self.up.stdout
        require("is running" in (printed := self.up.stdout.readline()), "it did not start")
        self.site = Site(printed, self.up.pid)
        self.port = urlsplit(self.site.address).port or 0

    def _stop(self) -> None:
        self.up.terminate()
        require(self.up.wait(PATIENCE) == 0, "it did not stop cleanly")
        require(not self.mugbook.processes(), "a process was left behind")

    def _refused(self, message: str, *arguments: object) -> None:
        done = self.mugbook.run(*arguments)
        require(done.returncode == 1 and message in done.stderr, f"no refusal said “{message}”")
        require(self._healthy(), "a refused command harmed the running installation")

    def _healthy(self) -> bool:
        with suppress(OSError):
            return bool(self.site.fetch("/healthz")[0] == 200)
        return False

    def _servers(self) -> list[str]:
        files = ("postgres/postmaster.pid", "run/sockets/valkey.pid")
        return [(self.mugbook.home / file).read_text().split()[0] for file in files]

    def _unnamed_files(self, folder: Path) -> list[int]:
        """The sizes of those that the installation has open there."""
        sizes = []
        for pid in self.mugbook.processes():
            for link in Path(f"/proc/{pid}/fd").glob("*"):
                with suppress(OSError):
                    if link.readlink().is_relative_to(folder) and not link.stat().st_nlink:
                        sizes.append(link.stat().st_size)
        return sizes
