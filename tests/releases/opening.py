"""Opening a release's fixture with today's code, through the `mugbook` command and HTTP alone."""

import json
import re
import shutil
import subprocess
import tarfile
import time
from contextlib import contextmanager
from datetime import datetime
from functools import reduce
from hashlib import sha256
from operator import getitem
from pathlib import Path

import psycopg
import requests

from hosting.local.programs import programs_folder
from hosting.local.servers import local_servers
from tests.releases.comparing import rows_by_key
from tests.support.authenticator import Authenticator
from tests.support.installation import ROOT, Installation

COPY = re.compile(r"^COPY public\.(\w+) \((.*?)\) FROM stdin;\n(.*?)^\\\.$", re.M | re.S)


class Release:
    """What `write_fixture.py` wrote."""

    def __init__(self, archive, folder):
        self.name, self.folder = archive.name.partition(".")[0], folder
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
        self.facts, self.answers, self.schema = (
            json.loads((folder / f"{name}.json").read_text()) for name in ("facts", "api", "schema")
        )
        self.named = self.facts["named"] | {
            f"open {name}": id for name, id in self.facts["open"].items()
        }

    def answer_at(self, path):
        """The path begins with the department."""
        return reduce(getitem, path, self.answers)

    def addresses(self, department):
        """Without the records whose list gives them whole, or their one-line histories."""
        answers = self.answers[department]
        pages = (answer for address, answer in answers.items() if "?" in address)
        listed = [record for page in pages if "results" in page for record in page["results"]]
        return [
            address
            for address, answer in answers.items()
            if answer not in listed and not (address.endswith("/history/") and len(answer) == 1)
        ]

    def history_of(self, session):
        return self.answers["north"][f"sessions/{session}/history/"]

    def sessions_of(self, lineups):
        """The sessions of the lineups whose names begin so."""
        ids = (id for name, id in self.named.items() if name.startswith(lineups))
        return {self.answers["north"][f"lineups/{id}/"]["session"] for id in ids}

    def tables(self):
        """Each table's name, columns and rows, as PostgreSQL's COPY writes them."""
        return COPY.findall((self.folder / "database.sql").read_text())


@contextmanager
def opened(release, home, how):
    """`how` is "upgraded", in place, or "restored" from the backup."""
    if how == "upgraded":
        shutil.copytree(release.folder / "home", home)
    installation = Installation(home, PYTHONPATH=str(ROOT), OPENBLAS_NUM_THREADS="1")
    with local_servers(home) as servers:
        if how == "upgraded":
            load = ["--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", servers.owner]
            dump = (release.folder / "database.sql").read_bytes()
            psql = programs_folder() / "psql"
            subprocess.run([psql, *load], input=dump, check=True, stdout=subprocess.DEVNULL)
        else:
            journal = release.folder / "home/journal"
            restored = installation.json(
                "restore", release.folder / "backup.tar", "--journal", journal
            )
            assert restored["sign_in_open"]
        ahead = datetime.fromisoformat(release.facts["at"]).timestamp() + 120 - time.time()
        script = f"from tests.releases.console import main; main({ahead})"
        with subprocess.Popen(
            [*installation.program, "shell", "--verbosity=0", "--command", script],
            env=installation.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as console:
            yield Opened(release, how, installation, servers.owner, console, ahead)


class Opened:
    def __init__(self, release, how, installation, database, console, ahead):
        self.release, self.how, self.installation = release, how, installation
        self._console, self._ahead = console, ahead
        self.address = console.stdout.readline().strip()
        assert self.address, "the installation did not open"
        # Before any request, since reading a record is itself recorded.
        self.rows = self._rows(database)
        self.browser = requests.Session()
        self.browser.trust_env = False
        self._sign_in()

    def _rows(self, database):
        found = {}
        with psycopg.connect(database, options="-c TimeZone=UTC") as connection:
            for table, columns, _ in self.release.tables():
                with connection.cursor().copy(f"COPY {table} ({columns}) TO STDOUT") as copy:
                    found[table] = rows_by_key(columns, b"".join(copy).decode())
        return found

    def _sign_in(self):
        """With the password and the authenticator that were set up under the release."""
        facts, page = self.release.facts, self.address + "/sign-in/"
        app = Authenticator(facts["second_factor"])
        user = {"username": "north-everything", "password": facts["password"]}
        self.browser.get(page)
        for path, form in (("", user), ("code/", {"code": app.code(self._ahead)})):
            token = {"csrfmiddlewaretoken": self.browser.cookies["csrftoken"]}
            reply = self.browser.post(page + path, form | token)
        assert "sign-in" not in reply.url
        self.tokens = facts["tokens"]
        if self.how == "restored":
            # A backup holds no tokens.
            code = {"code": app.code(self._ahead + 30)}
            self.tokens = {"north": self.api("token/", user | code, token="")["token"]}

    def run(self, *arguments):
        print(json.dumps(list(map(str, arguments))), file=self._console.stdin, flush=True)
        printed, refusal = json.loads(self._console.stdout.readline())
        assert not refusal, refusal
        return json.loads(printed or "null")

    def request(self, path, data=None, token=None):
        token = self.tokens["north"] if token is None else token
        with requests.Session() as session:
            session.trust_env = False
            return session.request(
                "GET" if data is None else "POST",
                f"{self.address}/api/v1/{path}",
                json=data,
                headers={"Authorization": f"Bearer {token}"} if token else {},
            )

    def api(self, path, data=None, token=None):
        reply = self.request(path, data, token)
        assert reply.ok, (path, reply.text)
        return self.content(reply)

    def content(self, reply):
        """As `write_fixture.py` records it."""
        if "json" not in reply.headers.get("Content-Type", ""):
            return sha256(reply.content).hexdigest()
        return json.loads(reply.text.replace(self.address, "http://localhost"))

    def files(self):
        return stored_files(self.installation.home)


def stored_files(home):
    return {path.relative_to(home) for path in Path(home, "photos").rglob("*") if path.is_file()}
