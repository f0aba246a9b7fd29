"""Ages and heights, told apart from distances, times, weights and sums of money."""

from witnesses.core.statements.quantities import Quantity, age_at, height_at, is_hundreds
from witnesses.core.statements.tokens import PADDING, Token, linked

# With no unit, a smaller number is more likely an hour or a count than an age.
_YOUNGEST_BARE = 14
# What a number with no unit can follow, in a description of someone.
_DESCRIBING: tuple[str, ...] = (
    "stop",
    "comma",
    "and",
    "but",
    "or",
    "be",
    "measure",
    "cue",
    "unit",
    "dash",
)
_DESCRIBING += (
    "person",
    "pronoun",
    "says",
    "unsure",
    "not",
    "adjective",
    "origin",
    "feature",
    "part",
)


def with_measures(tokens: list[Token]) -> list[Token]:
    """The words of each age or height become one token, with the role "measure"."""
    kept, done = list[Token](), 0
    for token in tokens:
        if token.start < done:
            continue
        fact, quantity = "height_cm", height_at(token)
        if not quantity:
            fact, quantity = "age", age_at(token)
        if quantity:
            done = quantity.last.end
            token = _as_one_token(token, fact, quantity)
        kept.append(token)
    return linked(kept)


def _as_one_token(first: Token, fact: str, quantity: Quantity) -> Token:
    roles = (
        {"measure": fact, quantity.form: ""}
        if _is_about_someone(first, fact, quantity)
        else {"figure": ""}
    )
    if first.has("person"):
        # "A teenager" is both an age and someone.
        roles["person"] = first.roles["person"]
    token = Token(first.start, quantity.last.end, roles, first.language)
    token.bounds = quantity.low, quantity.high
    # The next number is judged by what it follows.
    token.previous, quantity.last.next.previous = first.previous, token
    return token


def _is_about_someone(first: Token, fact: str, quantity: Quantity) -> bool:
    before, after = first.before("over", "under", *PADDING), quantity.last.next
    if after.has("stature"):
        # In "six feet tall", nobody has been called tall.
        after.roles = {"filler": ""}
        return fact == "height_cm"
    if after.has("unit", "away", "feet", "metres", "inches", "centimetres", "compare"):
        return False
    if before.has("elsewhere") and not (quantity.form == "certain" and fact == "height_cm"):
        return False
    if before.has("article") and not before.has("about"):
        # "A six foot man", but not "a six foot ladder" or "a 90s Honda".
        noun = quantity.last.after("adjective", "origin", "comma", *PADDING)
        return first.has("person") or not noun.has("unknown", "thing")
    if quantity.form == "certain":
        return True
    # "Tenía treinta" and "a man of thirty", but not "he had thirty".
    is_linked = first.language == "es" and before.has("have", "of", "owner")
    is_linked |= before.has("of") and before.previous.has("person", "cue")
    if first.language == "es" and fact == "age":
        is_linked |= first.previous.has("about") and first.previous.text in ("de", "como")
    elif before.has("of") and before.previous.has("thing"):
        return False  # "Una barda de dos metros."
    if quantity.form == "unit":
        return before.has(*_DESCRIBING) or is_linked or first.previous.has("about")
    in_a_description = before.has(*_DESCRIBING) or (is_linked and not before.has("owner"))
    return in_a_description and _can_stand_bare(first, fact, quantity)


def _can_stand_bare(first: Token, fact: str, quantity: Quantity) -> bool:
    after = quantity.last.next
    if after.has("unknown", "thing", "bystander", "mark") or after.text in ("of", "de"):
        return after.text == "de" and after.next.has("part")
    if fact == "age":
        return quantity.low >= _YOUNGEST_BARE
    return not is_hundreds(first) or _is_called_a_height(first)


def _is_called_a_height(number: Token) -> bool:
    return number.before("be", *PADDING).roles.get("cue") == "height"
