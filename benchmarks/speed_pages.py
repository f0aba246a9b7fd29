"""Timing every address that can be read, and every filter, order and page that a list offers."""

import html
import re
from collections.abc import Iterator
from functools import partial

from django.apps import apps

from accounts.models import DepartmentRecord
from benchmarks.harness import medians
from benchmarks.served import Site
from mugshots.models import Offender
from tests.support.addresses import ID, UUID_IN_PATH, filled, routes

# These hand over the whole gallery or ledger, and so must grow with it.
WHOLE = re.compile(r"^/(api/v1/)?(admin/.*/)?exports?/.|sign-|^/witness/")
ADMIN_LIST = re.compile(r"/admin/\w+/\w+/")
PEOPLE = ("/people/", "/api/v1/people/")
PEOPLE_SEARCHES = (
    *("q=smith", "q=james", "q=james+smith", "q=j+smith", "q=Clarke", "q=jams+smtih"),
    *("q=o%27brien", "q=bacedifo", "q=baceddifa", "q=bace", "q=b", "q=zzz", "q=B500"),
    *("q=1980-03-04", "q=ROBBERY", "q=robery", "q=spider+web", "q=smith+robbery", "sex=F"),
    *("q=smith&sex=F&age_from=30&age_to=40", "booked_from=2015-03-03&booked_to=2015-03-03"),
    *("seen_sex=M&seen_age=30&answers=build:4", "q=clark&seen_sex=F&answers=build:2"),
)
# What no link offers: typed searches, both common and absent, and the API's filters.
TYPED = (
    *(
        f"/admin/mugshots/{each}"
        for each in (
            *("offender/?q=bace", "offender/?q=b", "offender/?q=zzz", "offender/?q=P500"),
            *("booking/?q=bace", "booking/?q=B500", "photo/?q=B500", "coding/?q=B500"),
            "photo/?coded=no&withdrawn__exact=1",
        )
    ),
    *(f"{address}?{query}" for address in PEOPLE for query in PEOPLE_SEARCHES),
    "/admin/ledger/envelope/?q=2020-01-01",
    *(
        f"/api/v1/{each}"
        for each in (
            *("offenders/?search=bace", "offenders/?search=zzz", "offenders/?sex=X"),
            *("bookings/?review=age", "bookings/?booked_on=2015-03-03", "photos/?withdrawn=true"),
            *("codings/?withdrawn=true", "events/?type=accounts.user_added"),
        )
    ),
)


def page_seconds(site: Site, session: str) -> dict[str, float]:
    fetch = partial(site.fetch, Cookie=f"sessionid={session}")
    ids, addresses = list(_oldest_and_newest()), {}
    for route in (*routes(), *TYPED):
        if len(ID.findall(route)) > 1 or WHOLE.search(route):
            continue
        for address in filled(route, ids):
            status, page = fetch(address)
            assert status < 500, address
            if status == 200:
                addresses[route] = address
                if ADMIN_LIST.fullmatch(route):
                    addresses |= {_named(route + link): route + link for link in _links(page)}
            if status in (200, 403, 405):
                break
    assert addresses.keys() >= set(TYPED)
    like = Offender.objects.order_by("department", "position")[0]
    addresses |= {f"{each}?like=ID": f"{each}?like={like.id}" for each in PEOPLE}
    return medians({name: partial(fetch, each) for name, each in addresses.items()}, rounds=5)


def _oldest_and_newest() -> Iterator[object]:
    """Of each kind of record, since some addresses serve only finished or unfinished work."""
    for kind in apps.get_models():
        if issubclass(kind, DepartmentRecord):
            rows = kind._default_manager.values_list("id", flat=True)
            yield from rows.order_by("department", "position")[:1]
            yield from rows.order_by("-department", "-position")[:1]


def _links(page: bytes) -> set[str]:
    return {html.unescape(link) for link in re.findall(r'href="(\?[^"]+)"', page.decode())}


def _named(address: str) -> str:
    """The same at every size."""
    return UUID_IN_PATH.sub("ID", address)
