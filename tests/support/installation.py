"""A separate installation, driven through the `mugbook` command as a user would drive it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import requests

from tests.support.authenticator import first_sign_in

ROOT = Path(__file__).parents[2]
INHERITED = ("DATABASE_", "REDIS_", "DJANGO_", "MUGBOOK_", "PYTHONPATH")


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return found


class Installation:
    def __init__(self, home, program=None, **environment):
        self.home = Path(home)
        self.program = program or [sys.executable, str(ROOT / "manage.py")]
        clean = {k: v for k, v in os.environ.items() if not k.startswith(INHERITED)}
        self.environment = clean | {"MUGBOOK_HOME": str(home)} | environment

    def run(self, *arguments):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def processes(self):
        """The ids of this installation's processes, by their command lines."""
        found = {}
        sockets = (self.home / "run/sockets").resolve()
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                folder = (entry / "cwd").readlink()
                marked = f"MUGBOOK_HOME={self.home}\0".encode() in (entry / "environ").read_bytes()
                if marked or folder in (sockets, self.home / "postgres"):
                    found[int(entry.name)] = (entry / "cmdline").read_text().replace("\0", " ")
            except OSError:
                continue
        return found

    @contextmanager
    def serving(self, command="up", stop=signal.SIGTERM):
        process = subprocess.Popen(
            [*self.program, command, "--port", "0"],
            env=self.environment,
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            printed = ""
            for line in process.stdout:
                printed += line
                if "Ctrl-C" in line:
                    break
            assert "is running" in printed
            yield Site(printed, process.pid)
        finally:
            process.send_signal(stop)
            process.communicate(timeout=60)
        assert process.returncode == 0


class Site:
    def __init__(self, printed, pid):
        self.pid = pid
        self.address = re.search(r"http://\S+(?=/)", printed)[0]
        self.passwords = dict(re.findall(r"^  (demo-\S+)\s+(\S+)$", printed, re.MULTILINE))

    def fetch(self, path, data=None, token=None):
        """The status and the body. With `data`, a POST of JSON."""
        headers = {"Content-Type": "application/json"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        body = None if data is None else json.dumps(data).encode()
        try:
            reply = build_opener(ProxyHandler({})).open(
                Request(self.address + path, body, headers), timeout=60
            )
        except HTTPError as error:
            reply = error
        with reply:
            return reply.status, reply.read()

    def api(self, path, data=None, token=None):
        status, body = self.fetch(f"/api/v1/{path}/", data, token)
        assert status < 300, body
        return json.loads(body or "null")

    def token(self, username, password=None):
        credentials = {"username": username, "password": password or self.passwords[username]}
        return self.api("token", credentials)["token"]

    def first_token(self, username, password):
        """Outside the demo, the first sign-in sets up a second factor."""
        credentials = {"username": username, "password": password}
        app, _ = first_sign_in(requests.Session(), self.address, credentials)
        return self.api("token", credentials | {"code": app.code(seconds_ahead=30)})["token"]
