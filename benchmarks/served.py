"""A really running Mugbook on loopback, and witnesses who use it over HTTP."""

import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
PATIENCE = 120
CSRF = "c" * 32
CONDITIONS = {
    "view": "Simulated",
    "familiarity": "stranger",
    "present": "No one",
    "recording": "None",
}


@dataclass
class Site:
    port: int
    pid: int
    # Replies of 500 and above, and dropped connections.
    errors: list[str] = field(default_factory=list)

    def fetch(self, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=600)
        try:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", path, body, named)
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()

    def api(self, path: str, token: str = "", data: Any = None) -> Any:
        reply = self.send(path, token, None if data is None else json.dumps(data).encode())
        return json.loads(reply or "null")

    def upload(self, token: str, booking: object, image: bytes, name: str) -> tuple[int, bytes]:
        """A photo, sent once."""
        body = encode_multipart(BOUNDARY, {"booking": booking, "file": ContentFile(image, name)})
        headers = {"Content_Type": MULTIPART_CONTENT, "Authorization": f"Bearer {token}"}
        return self.fetch("/api/v1/photos/", body, **headers)

    def send(self, path: str, token: str, body: bytes | None = None) -> bytes:
        """As a careful client would: the same request, under the same key, until it is answered."""
        headers = {"Content_Type": "application/json", "Idempotency_Key": str(uuid4())}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                status, reply = self.fetch(f"/api/v1/{path}/", body, **headers)
            except (OSError, HTTPException) as error:
                self.errors.append(type(error).__name__)
            else:
                if status < 300:
                    return reply
                if status < 500:
                    raise RuntimeError(f"{path}: {status} {reply!r}")
                self.errors.append(str(status))
            time.sleep(0.25)
        raise TimeoutError(path)

    def page(self, path: str, session: str, form: dict[str, str] | None = None) -> bytes:
        """A staff page, or a form sent from one, which must be taken."""
        headers = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X_CSRFToken": CSRF}
        body = None if form is None else urlencode(form).encode()
        kind = "application/x-www-form-urlencoded"
        status, reply = self.fetch(path, body, Content_Type=kind, **headers)
        assert status == (200 if form is None else 302), (path, status)
        return reply

    def part(self, name: str) -> int:
        """The process id of one of this site's own children, by a word in its command line."""
        children = children_of(self.pid)
        return next(pid for pid in children if name in Path(f"/proc/{pid}/cmdline").read_text())


def children_of(pid: int) -> list[int]:
    return [int(each) for each in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def without_servers() -> dict[str, str]:
    """The environment in which a command finds, or starts, the servers of its own home."""
    return {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}


@contextmanager
def serving(command: str, **environment: str) -> Iterator[Site]:
    """Inside `harness.installation`, whose servers it adopts and revives."""
    with subprocess.Popen(
        [*MANAGE, command, "--port", "0", "--json"],
        env=without_servers() | environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout
            address = json.loads(process.stdout.readline())["address"]
            yield Site(int(re.findall(r"\d+", address)[-1]), process.pid)
        finally:
            process.terminate()


class Witness:
    """Signed in, past the instructions, and looking at the first question."""

    def __init__(self, site: Site, staff: str, case: str = "", **terms: Any) -> None:
        self.site, self.random = site, random.Random()
        details = {"number": str(uuid4()), "offence": "Simulated", "occurred_on": "2025-01-01"}
        case = case or site.api("cases", staff, details)["id"]
        self.person = site.api("witnesses", staff, {"case": case, "name": "Simulated"})["id"]
        terms |= {"witness": self.person, "conditions": CONDITIONS}
        self.session = site.api("sessions", staff, terms)["id"]
        code = site.api(f"sessions/{self.session}/code", staff, {})["code"]
        self.token = site.api("witness/token", data={"code": code})["token"]
        self.step = self.say("statement", {"text": "A simulated description."})
        self.step = self.say("instructions", {"version": self.step["instructions_version"]})
        self.acknowledged: list[tuple[str, int]] = []
        self.seconds: list[float] = []

    def say(self, what: str, data: Any) -> Any:
        return self.site.api(f"witness/{what}", self.token, data)

    def answer(self) -> None:
        """The question in front of them, or once there is none, a change of mind about the last."""
        if self.step["question"]:
            feature, value = self.step["question"]["feature"], self.random.randint(1, 5)
        else:
            feature, value = self.acknowledged[-1][0], self.acknowledged[-1][1] % 5 + 1
        started = time.perf_counter()
        self.step = self.say("answers", {"answers": {feature: value}})
        self.seconds.append(time.perf_counter() - started)
        self.acknowledged.append((feature, value))


class BrowsingWitness(Witness):
    """Answers through the pages, with the requests that their script makes in a browser."""

    def __init__(self, site: Site, staff: str) -> None:
        super().__init__(site, staff)
        self.folder, self.csrf = f"/witness/{self.session}", uuid4().hex
        self.cookies = f"witness={self.token}; witness_language=en; csrftoken={self.csrf}"
        # An answer through the API passes over the opening screens.
        super().answer()
        self.seconds.clear()
        self.page = self._open("")

    def answer(self) -> None:
        form = dict(re.findall(r'name="(feature|next|request_key)" value="([^"]*)"', self.page))
        feature, value = form["feature"], self.random.randint(1, 5)
        body = urlencode(form | {"value": value, "csrfmiddlewaretoken": self.csrf}).encode()
        started = time.perf_counter()
        self.page = self._open("answer/", body, Prefer="return=representation")
        self.seconds.append(time.perf_counter() - started)
        self.acknowledged.append((feature, value))

    def _open(self, path: str, body: bytes | None = None, **headers: str) -> str:
        kind = "application/x-www-form-urlencoded"
        address = f"{self.folder}/{path}"
        status, page = self.site.fetch(
            address, body, Cookie=self.cookies, Content_Type=kind, **headers
        )
        if status != 200:
            raise RuntimeError(f"{address}: {status}")
        return page.decode()


@contextmanager
def answering(witnesses: list[Witness], *, every: float, at_most: int) -> Iterator[None]:
    """Each witness answers at this pace for as long as the block runs."""
    stop, failures = threading.Event(), list[BaseException]()

    def sit(witness: Witness) -> None:
        pause = witness.random.uniform(0, every)
        try:
            while not stop.wait(pause) and len(witness.acknowledged) < at_most:
                witness.answer()
                pause = max(0, every - witness.seconds[-1])
        except (RuntimeError, TimeoutError) as error:
            failures.append(error)

    threads = [threading.Thread(target=sit, args=[witness]) for witness in witnesses]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    if failures:
        raise failures[0]
