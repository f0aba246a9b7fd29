"""Writes a release's fixture with that release's own code, and with its test helpers.

    PYTHONPATH=CHECKOUT python tests/releases/write_fixture.py tests/releases/RELEASE.tar.xz

The imports are those of 59fa59f. For a later release, bring them up to date and add its features
to `fixture_department.py`. Never write an existing fixture again. All people and keys are invented.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from config.local.programs import programs_folder
from config.local.servers import APP_ROLE, local_servers
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

CASEWORK = ("cases", "witnesses", "sessions", "suspects", "lineups", "overrides", "models")
OTHERS = (
    *("offenders", "bookings", "photos", "codings", "duplicates", "imports", "orders"),
    *("users", "departments", "catalogues", "feature-sets", "nightly-runs"),
)
PARTS = {"cases": ["leads"], "orders": ["certificate"], "photos": ["image"], "suspects": ["image"]}


def record_api(token, kinds):
    """What the API answers, by path. An image is its SHA-256."""
    client, answers = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"}), {}

    def get(path):
        reply = client.get(f"/api/v1/{path}")
        if reply.status_code == 200:
            is_json = "json" in reply["Content-Type"]
            answers[path] = reply.json() if is_json else sha256(reply.getvalue()).hexdigest()
        return answers.get(path)

    for kind in kinds:
        listed = get(f"{kind}/?limit=500")
        for record in listed["results"] if isinstance(listed, dict) else listed:
            own = f"{kind}/{record['id']}/"
            detail = get(own)
            for part in ("history", *PARTS.get(kind, ())):
                get(f"{own}{part}/")
            for page in detail.get("pages", ())[:1]:
                for showing in page["showings"]:
                    get(f"{own}why/{showing['id']}/")
    get("ranking/state/")
    return answers


def write(out, home, owner):
    call_command("migrate", verbosity=0)
    # Inside a transaction, searches need no worker.
    with transaction.atomic():
        facts = import_module("fixture_department").build(out)
    for what in ("bookings.csv", "photos.zip", "codings.csv", "events.jsonl"):
        call_command("export_gallery", what.split(".")[0], out / what, department="north")
    answers = {
        slug: record_api(token, CASEWORK + OTHERS * (slug == "north"))
        for slug, token in facts["tokens"].items()
    }
    (out / "api.json").write_text(json.dumps(answers))
    call_command("spectacular", format="openapi-json", file=out / "schema.json")
    call_command("verify_ledger")
    call_command("replay_ledger", check=True)
    call_command("backup", out / "backup.tar")
    dump = [programs_folder() / "pg_dump", "--file", out / "database.sql", owner]
    subprocess.run(dump, check=True)
    shutil.copytree(home, out / "home", ignore=shutil.ignore_patterns("postgres", "run", "logs"))
    (out / "facts.json").write_text(json.dumps(facts | {"at": timezone.now()}, default=str))


def main(target):
    with TemporaryDirectory() as folder, local_servers(home := Path(folder, "home")) as servers:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            MUGBOOK_HOME=str(home),
            DATABASE_URL=servers.owner,
            DATABASE_APP_ROLE=APP_ROLE,
            REDIS_URL=servers.redis,
        )
        django.setup()
        (out := Path(folder, "out")).mkdir()
        write(out, home, servers.owner)
        with tarfile.open(target, "x:xz", preset=9) as archive:
            archive.add(out, ".")


if __name__ == "__main__":
    main(sys.argv[1])
