"""Time-based one-time codes (RFC 6238) and recovery codes."""

import re
import secrets
from base64 import b32encode, urlsafe_b64encode
from datetime import datetime

from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.utils.crypto import constant_time_compare, salted_hmac

STEP_SECONDS = 30
RECOVERY_CODES = 10


def new_secret() -> str:
    """Encrypted from the start: it sits in the session until enrolment is confirmed."""
    return _cipher().encrypt(secrets.token_bytes(20)).decode()


def for_typing(secret: str) -> str:
    return " ".join(re.findall("....", b32encode(_cipher().decrypt(secret)).decode()))


def for_scanning(secret: str, username: str) -> str:
    return _totp(secret).get_provisioning_uri(username, "Mugbook")


def step_of(code: str, secret: str, *, at: datetime) -> int | None:
    """The time step that this code belongs to. A phone's clock may be one step out."""
    now, totp = int(at.timestamp()) // STEP_SECONDS, _totp(secret)
    steps = range(now - 1, now + 2)
    return next(
        (s for s in steps if constant_time_compare(totp.generate(s * STEP_SECONDS), _bare(code))),
        None,
    )


def new_recovery_codes() -> list[str]:
    return ["-".join(secrets.token_hex(2) for _ in range(3)) for _ in range(RECOVERY_CODES)]


def recovery_digest(code: str) -> str:
    return salted_hmac("recovery code", _bare(code), algorithm="sha256").hexdigest()


def encrypted(codes: list[str]) -> str:
    """For the session, which holds new recovery codes until their owner has kept them."""
    return _cipher().encrypt(" ".join(codes).encode()).decode()


def decrypted(codes: str) -> list[str]:
    return _cipher().decrypt(codes).decode().split()


def _bare(code: str) -> str:
    return re.sub(r"[\s-]", "", code.lower())


def _totp(secret: str) -> TOTP:
    return TOTP(_cipher().decrypt(secret), 6, SHA1(), STEP_SECONDS)


def _cipher() -> Fernet:
    return Fernet(
        urlsafe_b64encode(salted_hmac("second factor", "key", algorithm="sha256").digest())
    )
