"""The commands as a user runs them: each in its own process, on an installation of its own."""

import os
import signal
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.installation import ROOT, Installation

SCORE = ("mean_rank", "median_rank", "top10")


@pytest.fixture
def mugbook(tmp_path):
    # Too long a path for a socket, inside a folder that only this user can enter.
    return Installation(tmp_path / ("a long name " * 9))


def test_live_searches_agree_with_evaluate_before_and_after_training(mugbook, tmp_path):
    study = tmp_path / "study"
    mugbook.json(
        "simulate", study, "--photos", 400, "--train", 100, "--test", 40, "--second-codings", 0.2
    )
    offline = mugbook.json("evaluate", study, "--select", 10, "--questions", 5)
    assert not mugbook.home.exists()
    assert (
        offline["selection"]["model"]["mean_rank"]
        < offline["selection"]["random_mean"]["mean_rank"]
    )

    def live(department, *, trained):
        where = ("--department", department)
        mugbook.json("load_study", study, *where)
        if trained:
            mugbook.json("run_study", study, *where, "--split", "train")
        # With no search yet, the nightly run learns from the second codings.
        assert mugbook.json("nightly", *where)["ranker"] == "learned-1"
        found = mugbook.json("run_study", study, *where)
        return {name: found[name] for name in SCORE}

    untrained = mugbook.json("evaluate", study, "--train", 0)["rankers"]
    assert live("new", trained=False) == untrained["learned"] != untrained["euclidean"]
    assert live("old", trained=True) == offline["rankers"]["learned"] != untrained["learned"]
    assert mugbook.json("verify_ledger")["ok"]
    assert mugbook.json("replay_ledger", "--check") == {"differences": {}}
    assert mugbook.processes() == {}


def test_the_real_study_gives_its_known_figures_through_a_real_worker(mugbook, shared_data):
    study, where = shared_data / "impressions", ("--department", "real")
    mugbook.json("load_study", study, *where)
    found = mugbook.json("run_study", study, *where)
    assert (found["searches"], round(found["mean_rank"], 2), found["median_rank"]) == (
        860,
        110.44,
        58.75,
    )
    assert mugbook.json("verify_ledger")["ok"]


def test_a_refusal_is_one_plain_message(mugbook, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for arguments, message in (
            (("evaluate", tmp_path / "absent"), "absent"),
            (("nightly", "--department", "nowhere"), "no department"),
            (("create_department", "not a slug"), "Slug"),
            (("up", "--port", busy.getsockname()[1]), "Choose another"),
        ):
            done = mugbook.run(*arguments, "--json")
            assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
            assert message in done.stderr
    assert mugbook.processes() == {}


def test_up_serves_a_new_department_shares_its_servers_and_leaves_nothing_behind(mugbook, tmp_path):
    with mugbook.serving("up", stop=signal.SIGINT) as site:
        created = mugbook.json("create_department", "north", "--time-zone", "America/Halifax")
        token = site.first_token(created["username"], created["password"])
        assert len(site.api("catalogues", token=token)["results"][0]["features"]) == 91
        assert [user["username"] for user in site.api("users", token=token)["results"]] == [
            "north-admin"
        ]
        assert site.fetch("/healthz")[0] == 200
        status, page = site.fetch("/no-such-page/")
        assert (status, b"DEBUG" in page, b"Try it" in site.fetch("/")[1]) == (404, False, False)
        assert len(mugbook.processes()) > 8
    assert mugbook.processes() == {}
    secret = mugbook.home / "secrets/django"
    assert secret.stat().st_mode & 0o077 == 0
    assert secret.read_text() != Path(os.environ["MUGBOOK_HOME"], "secrets/django").read_text()


def test_the_wheel_alone_runs_the_demo(tmp_path):
    uv, environment = Path(sys.executable).with_name("uv"), tmp_path / "environment"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = [
        uv,
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--python",
        environment / "bin/python",
        wheel,
    ]
    subprocess.run(install, check=True)
    # The dependencies are borrowed. A folder named in a .pth file does not bring the checkout.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    mugbook = Installation(
        tmp_path / "home", [environment / "bin/mugbook"], MUGBOOK_DEMO_PEOPLE="12"
    )
    where = mugbook.run(
        "shell", "--no-imports", "-c", "import witnesses; print(witnesses.__file__)"
    )
    assert where.stdout.startswith(str(packages))
    with mugbook.serving("demo") as site:
        assert b"Try it as a witness" in site.fetch("/")[1]
        assert site.fetch("/static/witness/witness.css")[0] == 200
        assert len(site.api("offenders", token=site.token("demo-investigator"))["results"]) == 12
    assert mugbook.processes() == {}
