"""What a released Mugbook stored opens, whole, in this one: in place, and from a backup."""

from collections import Counter
from pathlib import Path

import pytest

from tests.releases import changes
from tests.releases.comparing import broken_promises, differences, rows_by_key
from tests.releases.opening import Release, opened, stored_files

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))
PAGES = {
    "cases": "/cases/{}/",
    "sessions": "/sessions/{}/",
    "lineups": "/lineups/{}/",
    "witnesses": "/admin/witnesses/witness/{}/change/",
    "users": "/admin/accounts/user/{}/change/",
    "departments": "/admin/accounts/department/{}/change/",
    "models": "/admin/retrieval/modelversion/{}/change/",
    "feature-sets": "/admin/retrieval/featureset/{}/change/",
    "nightly-runs": "/admin/analytics/nightlyrun/{}/change/",
    **{
        f"{kind}s": f"/admin/mugshots/{kind}/{{}}/change/"
        for kind in ("offender", "booking", "photo", "coding", "duplicate", "import", "order")
    },
}
DASHBOARDS = (
    "outcomes",
    "retrieval",
    "errors",
    "fatigue",
    "lineups",
    "features",
    "raters",
    "health",
)


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name.partition(".")[0])
def release(request, tmp_path_factory):
    return Release(request.param, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module", params=["upgraded", "restored"])
def site(request, release, tmp_path_factory):
    """Shared by the tests below, of which those that only read come first."""
    with opened(release, tmp_path_factory.mktemp(request.param) / "home", request.param) as site:
        yield site


def assert_ledger_holds(site):
    assert site.run("verify_ledger")["ok"]
    assert site.run("replay_ledger", "--check") == {"differences": {}}


def walked(site, addresses):
    """The rows of both installations are compared whole, so the second needs only a sample."""
    return list(addresses)[:: 1 if site.how == "upgraded" else 7]


def test_every_stored_row_and_file_is_kept(release, site):
    old = {table: rows_by_key(columns, rows) for table, columns, rows in release.tables()}
    if site.how == "restored":
        assert not any(site.rows[table] for table in changes.NOT_BACKED_UP)
        for table in changes.NOT_BACKED_UP | changes.REBUILT:
            del old[table]
        # The restore is itself recorded, which lengthens each chain.
        del old["ledger_chain"]
    found = Counter(
        (table, *column, then, now) if column else (table, "the row", "kept", now)
        for (table, _, *column), then, now in differences(old, site.rows)
    )
    assert found == changes.ROWS
    assert site.files() == stored_files(release.folder / "home")


def test_outcomes_read_as_what_the_witness_pressed(release, site):
    viewings = {"picked": "picked", "none": "no_pick", "similar": "similar"}
    viewings |= {"cannot say": "cannot_say", "stopped": "unanswered"}
    for name, outcome in viewings.items():
        assert site.api(f"sessions/{release.named[name]}/")["outcome"] == outcome
    for medium in ("screen", "paper"):
        for choice in ("suspect", "filler", "none", "cannot_say"):
            lineup = site.api(f"lineups/{release.named[f'{medium} lineup, {choice}']}/")
            assert lineup["outcome"] == {"none": "rejection"}.get(choice, choice)


def test_the_chains_verify_and_a_replay_matches(site):
    assert_ledger_holds(site)


def test_the_api_answers_as_it_did_with_each_search_in_its_order_and_explained(release, site):
    unexplained = []
    for department, token in site.tokens.items():
        for address in walked(site, release.addresses(department)):
            path = (department, address)
            answer = site.content(site.request(address, token=token))
            found = differences(*changes.comparable(address, release.answer_at(path), answer), path)
            unexplained += [each for each in found if not changes.reason_for(release, *each)]
    assert not unexplained, "\n".join(map(str, unexplained[:20]))


def test_the_api_has_lost_nothing_and_requires_nothing_new(release, client, db):
    broken = broken_promises(release.schema, client.get("/api/v1/schema/?format=json").json())
    assert {path[-1] for path in broken} == changes.NOW_NULLABLE, broken


def test_every_record_has_its_page(release, site):
    pages = [f"/dashboards/{name}/" for name in DASHBOARDS]
    for kind, page in PAGES.items():
        paths = (path.split("/") for path in release.answers["north"])
        pages += [page.format(path[1]) for path in paths if path[0] == kind and len(path) == 3]
    replies = {page: site.browser.get(site.address + page) for page in walked(site, pages)}
    # The admin answers a missing record by going to its front page.
    assert not {
        page: reply.status_code
        for page, reply in replies.items()
        if not reply.ok or reply.url.endswith("/admin/") or "sign-in" in reply.url
    }


def test_old_packs_and_new_ones_verify_under_the_old_key(release, site, tmp_path):
    packs = [release.folder / "pack.zip", release.folder / "redacted-pack.zip"]
    reply = site.request(f"cases/{release.named['case']}/pack/", {})
    assert reply.ok, reply.text
    (tmp_path / "new.zip").write_bytes(reply.content)
    old, redacted, new = (
        site.run("verify_pack", pack, "--key", release.facts["public_key"])
        for pack in (*packs, tmp_path / "new.zip")
    )
    assert (old["redacted"], redacted["redacted"]) == (False, True)
    assert new["photos"] == old["photos"] and new["events"] > old["events"]


def finish(site, token):
    """Goes on from wherever the witness was, and picks the first photo that they meet."""
    step = site.api("witness/step/", token=token)
    while (kind := step["kind"]) != "finished":
        path, data = {
            "statement": ("statement", {"text": "Tall."}),
            "instructions": ("instructions", {"version": 1}),
            "questions": ("viewing", {}),
            "viewing": ("page", {"number": step["page"], "verdict": "picked"}),
            "confidence": ("confidence", {"percent": 60, "words": "Fairly sure"}),
        }[kind]
        if kind == "questions":
            site.api("witness/answers/", {"answers": {"nose": 4, "chin": 2}}, token)
        if kind == "viewing":
            data["picked"] = step["photos"][0]["place"]
        step = site.api(f"witness/{path}/", data, token)


def test_sessions_that_were_left_open_can_be_finished(release, site):
    left = release.facts["open"]
    lineups = {each["session"]: each["id"] for each in site.api("lineups/?limit=500")["results"]}
    form = {"instructed": True, "verdict": "none", "percent": 60, "words": "None of them"}
    site.api(f"lineups/{lineups[left['lineup, paper']]}/result/", form)
    for name in sorted(left.keys() - {"lineup, paper"}):
        if (name, site.how) == ("viewing", "upgraded"):
            token = release.facts["witness_token"]
        else:
            code = site.api(f"sessions/{left[name]}/code/", {})["code"]
            token = site.api("witness/token/", {"code": code}, token="")["token"]
        finish(site, token)
    ended = {name: site.api(f"sessions/{id}/") for name, id in left.items()}
    assert all(session["closed_at"] for session in ended.values())
    assert [name for name in left if ended[name]["confidence"] != 60] == ["lineup, member lost"]
    assert ended["stopped"]["outcome"] == "unanswered"
    outcomes = {"member lost": "void", "confidence": "cannot_say", "paper": "rejection"}
    for name, outcome in outcomes.items():
        assert site.api(f"lineups/{lineups[left[f'lineup, {name}']]}/")["outcome"] == outcome


def test_the_walk_through_of_the_old_manual_still_works(site):
    case = site.api("cases/", {"number": "API-1", "offence": "Theft", "occurred_on": "2026-05-04"})
    witness = site.api("witnesses/", {"case": case["id"], "name": "Example Witness"})
    conditions = {"view": "Daylight", "familiarity": "stranger", "present": "One officer"}
    conditions |= {"blind": True, "recording": "R-17"}
    session = site.api("sessions/", {"witness": witness["id"], "conditions": conditions})["id"]
    code = site.api(f"sessions/{session}/code/", {})["code"]
    finish(site, site.api("witness/token/", {"code": code}, token="")["token"])
    assert len(site.api(f"sessions/{session}/")["leads"]) == 1


def test_the_old_roster_undoes_no_correction_and_brings_back_no_one(release, site):
    def gallery():
        kinds = ("offenders", "bookings", "photos")
        return {kind: site.api(f"{kind}/?limit=500")["results"] for kind in kinds}

    def import_again():
        before, folder = gallery(), release.folder
        photos = f"--photos={folder / 'roster-photos.zip'}"
        counts = site.run("import_roster", folder / "roster.csv", "--department=north", photos)
        # One row was expunged, and one has no booking number.
        assert (counts["created"], counts["photos_added"], counts["rejected"]) == (0, 0, 2)
        return [(path[-1], *values) for path, *values in differences(before, gallery())]

    # These are steps of the upgrade: a spelling that only a sealed booking gave leaves the record,
    # the aliases are read, and a profile that came in as a face is labelled.
    assert [change for change in import_again() if change[0] != "version"] == [
        ("surname", "Lindquist", "Lindqvist"),
        ("aliases", [], ["Ace", "Slim"]),
        ("kind", "face", "profile"),
    ]
    assert import_again() == []


def test_old_exports_import(release, site):
    def load(command, file, department, *options):
        counts = site.run(command, release.folder / file, f"--department={department}", *options)
        assert not counts["rejected"] and not counts.get("photos_rejected")
        return counts

    def held(kind):
        return len(release.answers["north"][f"{kind}/?limit=500"]["results"])

    photos = f"--photos={release.folder / 'photos.zip'}"
    site.run("create_department", "by-tables")
    counts = load("import_roster", "bookings.csv", "by-tables", photos)
    assert (counts["created"], counts["photos_added"]) == (held("bookings"), held("photos"))
    site.run("create_department", "by-events")
    events = (release.folder / "events.jsonl").read_text().splitlines()[1:]
    assert load("import_events", "events.jsonl", "by-events", photos)["created"] == len(events)
    assert load("import_codings", "codings.csv", "by-events")["unchanged"] == held("codings")


def test_a_coder_finds_their_draft(release, site):
    tasks = {task["photo"]: task["values"] for task in site.api("workbench/tasks/", {})}
    assert tasks[release.named["draft"]] == {"nose": 2, "chin": None}


def test_unfinished_imports_go_on_unless_a_backup_left_their_uploads_behind(release, site):
    waiting, running = release.named["waiting import"], release.named["running import"]
    if site.how == "upgraded":
        site.api(f"imports/{waiting}/confirm/", {})
        for job in (waiting, running):
            site.run("run_import", job)
            assert site.api(f"imports/{job}/")["counts"]["created"] == 1
    else:
        assert site.api(f"imports/{waiting}/discard/", {})["state"] == "discarded"
        site.run("run_import", running)
        assert site.api(f"imports/{running}/")["state"] == "stopped"


def test_an_expungement_takes_its_own_files_alone_and_the_ledger_still_holds(release, site):
    before = site.files()
    order = {"action": "expunge", "reference": "EXP-2", "password": release.facts["password"]}
    made = site.api("orders/", order | {"person_id": "P-1", "reason": "Ordered"})
    assert len(before - site.files()) == made["details"]["destroyed"]["image files"] == 2
    assert site.api("offenders/?search=P-1")["results"] == []
    assert_ledger_holds(site)
