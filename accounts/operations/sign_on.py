"""Linking accounts to the provider's people, and what the provider's word is then good for."""

from datetime import datetime
from uuid import UUID

from accounts.acts import Act, operation
from accounts.models import ApiToken, User
from accounts.operations.failures import log_failure
from accounts.roles import Right
from accounts.sign_on import events, queries
from accounts.sign_on.claims import Identity
from accounts.sign_on.models import SignOnLink
from ledger.refusals import Conflict

# Where the provider's word is enough, its own session must not let the next person at a device in.
FRESH_SECONDS = 600


def first_used_by(email: str, *, at: datetime) -> User | None:
    """The account that a verified address may stand for: one that has never had a link.

    An address can pass to someone else, and a link that was undone must not come back by itself.
    """
    users = list(User.objects.filter(email__iexact=email, is_active=True)[:2]) if email else []
    if len(users) == 1 and not users[0].sign_on_links.exists():
        return users[0]
    if len(users) == 1:
        why = "this account has its email address, but has had a link before"
    elif email:
        why = f"its email address belongs to {'several' if users else 'no'} active accounts"
    else:
        why = "the provider sent no verified email address"
    reason = f"A single sign-on had no link, and {why}. A password was asked for, to make one."
    log_failure(users[0] if len(users) == 1 else None, reason, at=at)
    return None


def stands_for_second_factor(user: User, identity: Identity, *, enrolled: bool) -> bool:
    """No link is made to an account that has an authenticator without a code from it."""
    if enrolled and identity.proof:
        return False
    return identity.second_factor and queries.accepts_provider_factor(user.department)


def obstacle(user: User, identity: Identity | None, *, enrolled: bool, at: datetime) -> str:
    """Why someone who has passed a first factor cannot go on. It is fit to show to them."""
    link = queries.links_in_force().filter(user=user).first()
    # Setting up an authenticator takes one factor, so it would be a way round the provider's two.
    if identity is None:
        return "This account signs in by single sign-on alone." if link and not enrolled else ""
    if link and link.subject != identity.subject:
        return "This account is linked to another sign-on. An administrator can undo that link."
    if not link and (not identity.proof or queries.linked_user(identity.subject)):
        return "The link changed during the sign-in. Start again."
    if not queries.accepts_provider_factor(user.department):
        return ""
    since = identity.authenticated_at
    if since is not None and at.timestamp() - since > FRESH_SECONDS:
        return "The sign-on service relied on an earlier sign-in. Start again."
    if link and not enrolled and not identity.second_factor:
        return (
            "The sign-on service attested no second factor, and this account has no other. "
            "To set up an authenticator app instead, an administrator must undo its link."
        )
    return ""


def link(act: Act, identity: Identity) -> None:
    """The last step of a sign-in, under its lock, once every factor has passed."""
    assert act.user
    if not queries.links_in_force().filter(user=act.user).exists():
        details = identity.model_dump(include={"subject", "name", "proof"})
        act.create(events.SignOnLinked(user=act.user.id, issuer=queries.issuer(), **details))


@operation(Right.MANAGE_DEPARTMENT)
def undo_link(act: Act, *, link: UUID) -> UUID:
    """It ends the user's sign-ins and API tokens, since they may be the wrong person's."""
    row = act.find(SignOnLink, link)
    if row.undone_at:
        raise Conflict("This link was already undone.")
    ApiToken.objects.filter(user=row.user_id).delete()
    return act.append(link, events.SignOnLinkUndone(user=row.user_id))


@operation(Right.MANAGE_DEPARTMENT)
def decide_on_provider_factor(act: Act, *, accepted: bool) -> UUID:
    """The decision is about this provider, and lapses if the installation moves to another."""
    if not queries.issuer():
        raise Conflict("Single sign-on is not set up on this installation.")
    if accepted != queries.accepts_provider_factor(act.department):
        decided = events.ProviderFactorDecided(issuer=queries.issuer(), accepted=accepted)
        act.append(act.department.id, decided)
    return act.department.id
