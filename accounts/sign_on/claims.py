"""What a provider's claims say about the person who signed on."""

from collections.abc import Collection, Mapping
from typing import Any

from accounts.sign_on.models import CLAIM_LENGTH
from ledger.registry import Value
from ledger.validation import is_text

# RFC 8176's methods. Entra ID and Okta sum them up as "mfa", where Keycloak only lists them.
KNOWN = ("pwd", "pin")
HELD = ("otp", "hwk", "swk", "sc", "sms", "tel")


class Identity(Value):
    subject: str
    # For people to read. It can change, so nothing is decided by it.
    name: str
    second_factor: bool
    authenticated_at: float | None
    # How the person showed that an account is theirs. Empty if it is linked to them already.
    proof: str = ""


def identity_in(claims: Mapping[str, Any], *, two_factor_acrs: Collection[str]) -> Identity:
    """From the ID token alone: only that describes this very sign-in."""
    if not (subject := _text(claims, "sub")):
        raise ValueError("The ID token has no usable subject.")
    methods = claims.get("amr") or []
    both_kinds = any(m in methods for m in KNOWN) and any(m in methods for m in HELD)
    return Identity(
        subject=subject,
        name=_text(claims, "preferred_username") or _text(claims, "email") or subject,
        second_factor="mfa" in methods or both_kinds or claims.get("acr") in two_factor_acrs,
        # Glewlwyd sends 0 for a time that it does not know.
        authenticated_at=claims.get("auth_time") or None,
    )


def says_whether_verified(claims: Mapping[str, Any]) -> bool:
    return "email_verified" in claims or "xms_edov" in claims


def verified_email(claims: Mapping[str, Any]) -> str:
    """Entra ID vouches with `xms_edov`. Without that, its `email` is whatever someone typed."""
    email = _text(claims, "email")
    verified = claims.get("email_verified", claims.get("xms_edov")) is True
    # Ignoring case would make "ſ" an "s", and so one person's address another's.
    return email if verified and email.isascii() else ""


def _text(claims: Mapping[str, Any], name: str) -> str:
    value = claims.get(name)
    return value if isinstance(value, str) and len(value) <= CLAIM_LENGTH and is_text(value) else ""
