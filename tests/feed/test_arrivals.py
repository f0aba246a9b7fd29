"""When the feed takes a file, and what it makes of rosters."""

import os
from datetime import UTC, datetime

import pytest

from feed import drop_folder, file_times
from feed.operations import collecting
from feed.operations.settings import set_feed
from ledger import queries as ledger
from mugshots.importing.rosters import Options
from mugshots.models import Booking, Import
from mugshots.operations.imports import jobs, mappings
from tests.support.drivers import DepartmentDriver, picture
from tests.support.importing import ROSTERS, transaction, zipped
from tests.support.jail import Jail
from tests.support.xml_transactions import el, xml

pytest_plugins = ["tests.support.jail"]
HEAD = "Booking,Last name,Hair,Eyes\n"
ONE, TWO = HEAD + "101,Ames,BLK,BRO\n", HEAD + "101,Ames,BLK,BRO\n102,Bell,RED,BLU\n"


def answer(jail, **options):
    act = jail.dept.act("administrator")
    jobs.confirm(act, job=jail.held[0].job.id, options=Options(**options), save=True)
    jail.look(minutes=1)


def test_rosters_photos_zips_subfolders_and_transactions_are_taken_and_cleared_away(jail):
    inner = {"r.csv": HEAD + "103,Cole,,\n", "p/103.jpg": picture(3), "r.csv.md5": "0"}
    an2 = transaction("T9", {18: "DOE, JO"}, [("FACE", picture(4), "")])
    jail.send(
        {"a/b/r.csv": TWO, "a/101.jpg": 1, "102/front.jpg": 2, "n.zip": zipped(inner)}
        | {"t.an2": an2, "t.xml": xml(), "r.csv.done": ""}
    )
    assert set(jail.bookings()) == {"101", "102", "103", "T9", "TCN-1"}
    assert jail.photos >= {("101", 1), ("102", 2), ("103", 3), ("T9", 4), ("TCN-1", 1)}
    assert not (jail.left or jail.waiting or jail.held)


def test_the_usual_rosters_need_no_administrator(jail):
    names = ("clean.csv", "us-report-one-row-per-charge.csv", "semicolons-windows-1252.csv")
    jail.send({name: (ROSTERS / name).read_bytes() for name in (*names, "typed-by-hand.xlsx")})
    assert (len(jail.bookings()), jail.held, jail.left) == (5, [], [])


def test_the_ledger_says_that_the_feed_did_it(jail):
    before = jail.dept.position
    jail.send({"r.csv": ONE, "101.jpg": 1})
    assert (
        len({e.actor for e in ledger.events(jail.department.id).filter(position__gt=before)}) == 1
    )
    history = jail.dept.api("supervisor").get(
        f"/api/v1/bookings/{Booking.objects.get().id}/history/"
    )
    assert {each["who"] for each in history.json()} == {"The feed"}


def test_a_feed_reads_its_own_folder_alone_and_follows_no_link(jail, tmp_path):
    other = Jail(DepartmentDriver())
    other.drop({"theirs.csv": ONE, "hard.csv": ONE})
    (jail.folder / "link.csv").symlink_to(other.folder / "theirs.csv")
    (jail.folder / "folder").symlink_to(other.folder)
    (jail.folder / "hard.csv").hardlink_to(other.folder / "hard.csv")
    os.mkfifo(jail.folder / "pipe.csv")
    jail.look(), jail.look(minutes=1)
    assert "not followed: 4." in jail.status.warnings[0]
    jail.folder.rename(tmp_path / "away")
    jail.folder.symlink_to(other.folder)
    jail.look(), jail.look(minutes=1)
    assert "is a link" in jail.status.warnings[0]
    assert (jail.bookings(), other.left) == ({}, ["hard.csv", "theirs.csv"])


def test_a_feed_that_is_off_takes_nothing(jail):
    set_feed(jail.dept.system, on=False)
    jail.send({"r.csv": ONE})
    assert (jail.bookings(), jail.left) == ({}, ["r.csv"])


def test_a_slow_copy_with_an_old_time_is_left_until_it_stops_changing(jail):
    for text in (HEAD, ONE, TWO):
        jail.drop({"r.csv": text}, hours_old=900)
        jail.look(minutes=1)
        assert jail.left == ["r.csv"]
    jail.look(minutes=1)
    assert set(jail.bookings()) == {"101", "102"}


def test_a_stalled_copy_is_left_while_it_is_open_or_cut_short(jail):
    archive, an2 = zipped({"r.csv": HEAD + "103,Cole,,\n"}), transaction("T9", {18: "DOE, JO"}, [])
    whole = {"a.csv": TWO.encode(), "101.jpg": picture(1), "z.zip": archive, "t.an2": an2}
    whole["t.xml"] = xml().encode()
    jail.drop({name: content[:-12] for name, content in whole.items()} | {"empty.csv": ""})
    jail.drop({"sized.csv": ONE + "\0" * 99})
    with (jail.folder / "open.csv").open("w") as file:
        print(HEAD + "104,Dunn,,", file=file, flush=True)
        jail.look(), jail.look(minutes=30)
        assert (len(jail.left), Import.objects.count(), jail.waiting) == (8, 0, [])
        file.write("105,Egan,,\n")
    jail.send(whole | {"empty.csv": HEAD, "sized.csv": ONE})
    assert set(jail.bookings()) == {"101", "102", "103", "104", "105", "T9", "TCN-1"}
    assert ("101", 1) in jail.photos
    assert not (jail.left or jail.held)


def test_a_table_from_another_account_stays_an_hour_in_case_it_grows(jail, monkeypatch):
    # Linux would not say whether another account has the file open.
    monkeypatch.setattr(collecting, "has_writer", lambda file: None)
    jail.send({"r.csv": ONE})
    jail.look(minutes=20)
    assert (set(jail.bookings()), Import.objects.count(), jail.left) == ({"101"}, 1, ["r.csv"])
    jail.send({"r.csv": TWO})
    jail.look(minutes=61)
    assert (set(jail.bookings()), jail.left) == ({"101", "102"}, [])


def test_a_last_row_without_its_ending_waits_minutes_and_a_cut_one_for_a_person(jail):
    jail.send({"a.csv": ONE.strip(), "b.csv": HEAD + "102,Be"})
    assert jail.bookings() == {}
    jail.look(minutes=3), jail.look(hours=1)
    assert set(jail.bookings()) == {"101"}
    assert "cut short" in jail.held[0].problem


def test_a_temporary_name_is_left_until_it_is_renamed(jail):
    names = ["r.csv.part", "r.csv.filepart", ".r.csv.Ab12Cd", "r.tmp", "~$r.xlsx", "tmp/r.csv"]
    jail.send(dict.fromkeys(names, ONE))
    assert (jail.bookings(), len(jail.left)) == ({}, 6)
    (jail.folder / "r.csv.part").rename(jail.folder / "r.csv.ready")
    jail.send({})
    assert set(jail.bookings()) == {"101"}


def test_one_name_overwritten_each_night_is_read_each_night_and_a_repeat_undoes_nothing(jail):
    for text in (ONE, ONE.replace("BLK", "RED"), ONE):
        jail.send({"bookings.csv": text})
    assert jail.bookings("hair") == {"101": "RED"}


@pytest.mark.parametrize("order", ["cba", "acb", "cab"])
def test_files_in_any_order_leave_what_they_would_in_order(jail, order):
    nights = {
        "a": ({"r-2020-01-01.csv": HEAD + "101,Amos,BLK,BRO\n102,Bell,BLK,\n"}, None),
        "b": ({"20200102/r.csv": HEAD + "101,Amos,RED,BLU\n102,Bell,RED,GRN\n"}, None),
        # It leaves the eyes blank, and says again what the first said of 102.
        "c": ({"r.csv": HEAD + "101,Ames,GRY,\n102,Bell,BLK,\n"}, 48),
    }
    for night in order:
        jail.send(*nights[night])
    assert jail.bookings("offender__surname", "hair", "eyes") == {
        "101": ("Ames", "GRY", "BLU"),
        "102": ("Bell", "BLK", "GRN"),
    }


def test_a_late_transaction_goes_by_its_own_date(jail):
    for day, hair in (("2020-03-26", "RED"), ("2020-03-25", "BLK")):
        dated = "<biom:Transaction>" + el("biom:TransactionDate/nc:Date", day)
        text = xml().replace("<biom:Transaction>", dated).replace(">BRO<", f">{hair}<")
        jail.send({"t.xml": text})
    assert jail.bookings("hair") == {"TCN-1": "RED"}


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("b_20260301_0230.csv", "2026-03-01 02:30"),
        ("b 02-27-2026.csv", "2026-02-27 23:59"),
        ("b_01.03.2026.csv", "2026-03-01 23:59"),
        ("2026/02/28/b.csv", "2026-02-28 23:59"),
        ("b_20260220-20260302.csv", "2026-03-02 09:00"),
        ("b_20990101.csv", None),
        ("b_00412.csv", None),
    ],
)
def test_a_files_name_may_say_when_it_was_written(name, meant):
    now = datetime(2026, 3, 2, 9, tzinfo=UTC)
    found = file_times.by_name(name, now, now, UTC)
    assert (found and f"{found:%Y-%m-%d %H:%M}") == meant


def test_ambiguous_dates_wait_while_the_rest_go_on_and_one_answer_settles_them_all(jail):
    head = "Booking,Last name,DOB\n"
    jail.send({"a.csv": head + "1,Ames,03/04/1990\n", "b.csv": head + "2,Bell,05/06/1990\n"})
    jail.send({"c.csv": ONE})
    assert set(jail.bookings()) == {"101"}
    assert ["ambiguous" in each.problem for each in jail.held] == [True, True]
    answer(jail, date_order="dmy")
    born = jail.bookings("offender__birth_date")
    assert (born["1"].month, born["2"].month, jail.held) == (4, 6, [])
    jail.send({"d.csv": head + "3,Cole,07/08/1990\n4,Dunn,12/25/1990\n"})
    assert "remembered order" in jail.held[0].problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ref,Last name\n1,Ames\n", "booking number"),
        ("Booking,Arrest number,Last name\n1,2,Ames\n", "Both “Booking” and “Arrest number”"),
        ("Booking,Apellido\n1,Ames\n", "recognised as: surname"),
        ("Booking,Last name,Foto\n1,Ames,2.jpg\n", "seems to name photos"),
    ],
)
def test_columns_in_doubt_are_never_guessed(jail, text, cause):
    jail.send({"r.csv": text})
    assert cause in jail.held[0].problem
    assert jail.bookings() == {}


def test_a_mapping_is_remembered_with_its_encoding_until_the_columns_change(jail):
    jail.send({"r.csv": "Ref,Nazwisko,Ur\n1,Wałęsa,1990-01-02\n".encode("cp1250")})
    mapped = {"Ref": "booking_number", "Nazwisko": "surname", "Ur": "birth_date"}
    answer(jail, columns=mapped, encoding="cp1250")
    jail.send({"r.csv": "Ref,Nazwisko,Ur\n2,Łącki,1991-01-02\n".encode("cp1250")})
    jail.send({"r.csv": "Booking,Last name,Ur\n3,Cole,2015-01-02\n"})
    assert jail.bookings() == {"1": "Wałęsa", "2": "Łącki"}
    assert "recognised as: date of birth" in jail.held[0].problem


def test_a_mapping_for_one_transaction_holds_for_those_with_other_fields(jail):
    headers = ["Transaction", "1.009", "Marks", "2.009"]
    options = Options(columns={"2.009": "booking_number"})
    mappings.save_mapping(jail.dept.system, headers=headers, options=options)
    jail.send({"t.xml": xml(), "t.an2": transaction("T9", {9: "B-78", 18: "DOE, JO"}, [])})
    assert set(jail.bookings()) == {"B-77", "B-78"}


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "step",
    [
        "feed.waiting_room.WaitingRoom.keep",
        "mugshots.importing.staging.Folder.move_in",
        "feed.drop_folder.DropFolder.remove",
        "mugshots.operations.imports.late_rows.remember",
        "feed.waiting_room.WaitingRoom.drop",
    ],
)
def test_a_round_that_dies_at_any_step_is_finished_by_the_next(jail, monkeypatch, step):
    def die(*_):
        raise Killed

    rows = "Booking,Last name,Photo\n101,Ames,a.jpg\n102,Bell,b.jpg\n"
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(step, die)
        jail.send({"n.zip": zipped({"r.csv": rows, "a.jpg": picture(1)}), "b.jpg": 2})
    jail.look(minutes=1)
    assert jail.photos == {("101", 1), ("102", 2)}
    assert Import.objects.exclude(digest="").count() == 1
    assert not (jail.left or jail.waiting)


def test_the_folder_may_not_be_one_of_mugbooks_own(jail, settings):
    settings.FEED_ROOT = settings.HOME
    jail.look()
    assert "Mugbook's own files" in jail.status.warnings[0]
    assert not drop_folder.path_of(jail.department).exists()
