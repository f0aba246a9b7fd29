from ledger.postgres import query
from mugshots import storage
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.operations.enrolment import Enrolment, enrol

pytest_plugins = ["tests.support.jail"]
PEOPLE = 1000
READ = "SELECT relname, seq_tup_read + coalesce(idx_tup_fetch, 0) FROM pg_stat_xact_user_tables"


def test_a_small_drop_reads_a_small_part_of_the_gallery(jail, monkeypatch):
    # A writer's marker goes at its commit, so in a test's transaction every writer seems killed.
    monkeypatch.setattr(storage, "interrupted", lambda department: False)
    people = [
        Enrolment(
            OffenderDetails(person_id=f"S{n}"),
            BookingDetails(booking_number=f"B{n}"),
            [],
            *[f"{n:064}"] * 2,
        )
        for n in range(PEOPLE)
    ]
    enrol(jail.dept.system, people=people)
    query("ANALYZE mugshots_offender, mugshots_booking, mugshots_photo, ledger_event")
    # So small a table is cheap to scan, which a large one is not.
    query("SET LOCAL enable_seqscan = off")
    before = dict(query(READ))
    rows = "Booking,SID,Last name,Photo\nB1,S1,Ames,\nN1,S2,Bell,a.jpg\nN2,T1,Cole,\n,,Lost,\n"
    jail.send({"r.csv": rows, "a.jpg": 1, "N2.jpg": 2, "nobody.jpg": 3})
    read = {table: count - before[table] for table, count in query(READ)}
    assert jail.photos >= {("N1", 1), ("N2", 2)}
    assert {table: count for table, count in read.items() if count > PEOPLE / 4} == {}
