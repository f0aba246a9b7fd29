"""The statements behind a witness's every answer, search and page: the only raw SQL in casework.

Each reaches a row or a page by an index, so building and planning it costs more than running it.
Prepared, each takes 0.03 to 0.1 ms, against 0.2 to 1.6 ms through the ORM. An answer makes about
ten of them, and takes about 7 ms in all.
"""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from accounts.models import Department
from ledger.postgres import load, prepared, update
from ledger.store import version_sql
from witnesses.models.sessions import Search, WitnessSession
from witnesses.terms import Stage

_VERSION = version_sql("it.id", "it.department_id")
_LATEST = "session_id = %s ORDER BY number DESC LIMIT 1"


class OnView(NamedTuple):
    page: int
    place: int
    showing: UUID
    offender: UUID
    photo: UUID
    sha256: str
    verdict: str


def token_holder(digest: str, at: datetime) -> tuple[Department, UUID, str] | None:
    """The department, session and language of a token that is in force."""
    statement = """
        SELECT department_id, id, language
        FROM witnesses_credential JOIN witnesses_witnesssession ON id = session_id
        WHERE digest = %s AND redeemed AND expires_at > %s
    """
    for id, session, language in prepared(statement, digest, at):
        if department := load(Department, "id = %s", id):
            return department, session, language
    return None


def session_with_version(id: UUID, department: UUID) -> WitnessSession:
    own = "id = %s AND department_id = %s"
    session = load(WitnessSession, own, id, department, version=_VERSION)
    assert session
    if session.stage == Stage.QUESTIONS:
        session.search = latest_search(id)
    return session


def latest_search(session: UUID) -> Search:
    search = load(Search, _LATEST, session)
    assert search
    return search


def latest_search_id(session: UUID) -> UUID | None:
    """A lineup has none."""
    found = prepared(f"SELECT id FROM witnesses_search WHERE {_LATEST}", session)
    return found[0][0] if found else None


def update_search(id: UUID, **columns: object) -> None:
    update(Search, id, **columns)


def set_viewing(session: UUID, more_photos: int = 0) -> None:
    change = "photos_seen = photos_seen + %s, stage = 'viewing'"
    prepared(f"UPDATE witnesses_witnesssession SET {change} WHERE id = %s", more_photos, session)


def has_suspect(perpetrator: UUID | None) -> bool:
    statement = "SELECT 1 FROM witnesses_suspect WHERE perpetrator_id = %s AND NOT cleared LIMIT 1"
    return bool(prepared(statement, perpetrator))


def on_view(session: UUID) -> list[OnView]:
    """The open page's photos, by place."""
    statement = """
        SELECT page.number, place, showing.id, offender, photo, sha256, showing.verdict
        FROM witnesses_page page JOIN witnesses_showing showing ON showing.page_id = page.id
        WHERE page.session_id = %s AND page.verdict = '' ORDER BY place
    """
    return [OnView(*row) for row in prepared(statement, session)]
