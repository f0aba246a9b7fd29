"""How soon a night's bookings can be found, and how much of the gallery they make the feed read.

python -m benchmarks.feed --gallery 100000
"""

# Models can be imported only once the installation is up.
# ruff: noqa: PLC0415

import time
from argparse import ArgumentParser
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from benchmarks.harness import installation
from benchmarks.served import serving

BOOKINGS = 100
READ = """SELECT relname, seq_tup_read + coalesce(idx_tup_fetch, 0) FROM pg_stat_user_tables"""


def drop_night(folder: Path, night: int, surname: str) -> None:
    """New bookings with a photo each. Half are of people who are in the gallery already."""
    from tests.support.drivers import picture

    rows = ["Booking,SID,Last name,Booked"]
    for each in range(night * BOOKINGS, (night + 1) * BOOKINGS):
        person = f"P{each}," if each % 2 else f"NEW{each},{surname}"
        rows.append(f"N{each},{person},2025-01-01")
        (folder / f"N{each}.jpg").write_bytes(picture(10**6 + each, (480, 600)))
    (folder / "bookings.csv").write_text("\n".join([*rows, ""]))


def rows_read() -> dict[str, int]:
    from ledger.postgres import query

    query("SELECT pg_stat_force_next_flush()")
    return dict(query(READ))


def main(gallery: int, under_up: bool) -> None:
    with installation() as servers:
        from accounts.acts import Act
        from accounts.events import Policy, UserDetails
        from accounts.models import User
        from accounts.operations import add_user, tokens
        from benchmarks import galleries
        from feed import drop_folder
        from feed.operations import looking
        from feed.operations.settings import set_feed
        from mugshots.models import Photo
        from mugshots.operations.catalogue import open_department

        department = open_department(slug="feed", policy=Policy(name="Feed"), at=timezone.now())
        act, folder = Act.by_system(department), drop_folder.path_of(department)
        galleries.grow(act, gallery)
        galleries.settle(servers.owner)
        set_feed(act, on=True)
        folder.mkdir(parents=True)

        drop_night(folder, 0, "Forerunner")
        before, started = rows_read(), time.process_time()
        for minutes in (-1, 0):
            looking.look(department, at=timezone.now() + timedelta(minutes=minutes))
        seconds, after = time.process_time() - started, rows_read()
        read = {table: after[table] - before[table] for table in after}
        fed = Photo.objects.filter(booking__booking_number__startswith="N")
        print(f"{fed.count()} bookings with photos into {gallery:,}: {seconds:.1f} s of CPU")
        for table in sorted(read, key=read.__getitem__, reverse=True)[:5]:
            print(f"  {read[table]:,} rows read from {table}")
        if not under_up:
            return

        details = UserDetails(username="detective", roles=["investigator"])
        user = User.objects.get(id=add_user(act, details=details, password="Not a real password"))
        token, _ = tokens.issue_token(user, at=timezone.now())
        with serving("up") as site:
            drop_night(folder, 1, "Latecomer")
            dropped, search = time.monotonic(), "/api/v1/people/?q=Latecomer"
            while b'"id"' not in site.fetch(search, Authorization=f"Bearer {token}")[1]:
                time.sleep(1)
            print(f"Under up, found by a search after {time.monotonic() - dropped:.0f} s")
            while fed.count() < 2 * BOOKINGS:
                time.sleep(1)
            print(f"  and every photo was in after {time.monotonic() - dropped:.0f} s")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--gallery", type=int, default=100_000)
    parser.add_argument("--no-up", action="store_true", help="only count the rows read")
    given = parser.parse_args()
    main(given.gallery, not given.no_up)
