"""A witness's own access: one credential at a time, for one witness session and nothing else."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.acts import Act
from accounts.operations.tokens import digest
from ledger import store
from ledger.refusals import Conflict, Invalid
from witnesses.events.sessions import CodeIssued, SessionResumed, WitnessAdmitted
from witnesses.models import Credential, WitnessSession, hot_path
from witnesses.queries.access import staff_session

CODE_LIFE = timedelta(minutes=15)
# No 0, O, 1, I, L or U, which people misread. Ten of these carry 49 bits.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


@dataclass(frozen=True)
class Secret:
    session: UUID
    text: str
    expires_at: datetime


@dataclass
class WitnessAct(Act):
    language: str = ""


@transaction.atomic
def issue_code(act: Act, *, session: UUID) -> Secret:
    store.lock(act.department.id)
    row = staff_session(act, session)
    if row.is_closed:
        raise Conflict("This witness session has ended.")
    if row.lacks_conditions:
        raise Conflict("Record the conditions of this session before the witness is let in.")
    if row.is_lineup and row.lineup.on_paper:
        raise Conflict("This lineup is on paper. Enter its result from the signed form.")
    code = "".join(secrets.choice(ALPHABET) for _ in range(10))
    expires_at = act.at + CODE_LIFE
    # The ledger holds no secret, so a repeat cannot return the first answer.
    act.idempotency = None
    if Credential.objects.filter(session=session, redeemed=True).exists():
        act.append(session, SessionResumed())
    act.append(session, CodeIssued(expires_at=expires_at))
    _keep(session, code, expires_at, redeemed=False)
    return Secret(session, f"{code[:5]}-{code[5:]}", expires_at)


@transaction.atomic
def redeem_code(code: str, *, at: datetime) -> Secret:
    """Exchange a code, however it was spaced or capitalised, for a token."""
    live = Credential.objects.filter(digest=_code_digest(code), redeemed=False, expires_at__gt=at)
    if department := live.values_list("session__department", flat=True).first():
        store.lock(department)
    # Read again under the lock: of two devices that race for one code, one wins.
    found = live.select_related("session__department").first()
    if found is None:
        raise Invalid(
            _("That code is wrong, used or out of date. Ask the officer for a new one."),
            field="code",
        )
    session, token = found.session, secrets.token_urlsafe(32)
    expires_at = at + timedelta(minutes=session.department.credential_minutes)
    act = Act(session.department, None, at, witness_session=session.id)
    act.append(session.id, WitnessAdmitted(expires_at=expires_at))
    _keep(session.id, token, expires_at, redeemed=True)
    return Secret(session.id, token, expires_at)


@transaction.atomic
def hand_over(act: Act, *, session: UUID) -> Secret:
    """For the device in hand. The caller ends the staff sign-in on it."""
    return redeem_code(issue_code(act, session=session).text, at=act.at)


def witness_act(token: str, *, at: datetime) -> WitnessAct | None:
    if (holder := hot_path.token_holder(digest(token), at)) is None:
        return None
    department, session, language = holder
    return WitnessAct(department, None, at, session, language=language)


def live_credential(session: WitnessSession, *, at: datetime) -> Credential | None:
    """The code that is waiting to be used, or the access that it became."""
    return Credential.objects.filter(session=session, expires_at__gt=at).first()


def is_code_of(credential: Credential, code: str) -> bool:
    return credential.digest == _code_digest(code)


def _code_digest(code: str) -> str:
    return digest(re.sub(r"[^0-9A-Z]", "", code.upper()))


def _keep(session: UUID, secret: str, expires_at: datetime, *, redeemed: bool) -> None:
    Credential.objects.update_or_create(
        session_id=session,
        defaults={"digest": digest(secret), "redeemed": redeemed, "expires_at": expires_at},
    )
