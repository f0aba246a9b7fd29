"""What a witness has typed or ticked on a screen that they leave by some other button."""

from collections.abc import Collection
from dataclasses import replace
from uuid import UUID

from accounts.acts import Act
from witnesses.operations import descriptions, picks
from witnesses.operations.session_guards import own_session


def keep_unsent(
    act: Act,
    *,
    text: str,
    answered: str,
    certain: bool,
    number: int | None,
    similar: Collection[int],
    among: Collection[int],
) -> UUID:
    """Only what is new is recorded, so the request's key is left for the button's own work.

    `answered` is the feature that `certain` is about. The rest are as for `mark_similar`.
    """
    act = replace(act, idempotency=None)
    session = own_session(act)
    if text and all(earlier["text"] != text for earlier in session.statements):
        descriptions.give_statement(act, text=text)
    if answered and not session.is_lineup:
        value = session.search.answers.get(answered)
        if value and certain != (answered in session.search.certain):
            descriptions.give_answers(act, answers={answered: value}, certain=[answered] * certain)
    if number is not None:
        picks.mark_similar(act, number=number, similar=similar, among=among)
    return session.id
