"""Where on the body a scar, a mark or a tattoo was said to be."""

from witnesses.core.statements.tokens import PADDING, Token

# By the part named, where that is not the face. Skin is nowhere in particular.
_PLACES = {"head": "head", "hair": "head", "ears": "head", "neck": "neck", "chest": "chest"}
_PLACES |= {"abdomen": "abdomen", "back": "back", "shoulders": "arm", "arms": "arm"}
_PLACES |= {"hands": "hand", "legs": "leg", "feet": "foot", "skin": "", "build": "", "height": ""}
_CLAUSE_STARTS = ("stop", "comma", "and", "but")


def places_of(mark: Token) -> dict[str, Token]:
    """Each place, with the word that names it. An empty place is anywhere."""
    parts = _parts_that_lead(mark) or _parts_after(mark) or _parts_just_before(mark)
    places = {_PLACES.get(part.roles["part"], "face"): part for part in parts}
    return places or {mark.roles.get("place", ""): mark}


def _parts_that_lead(mark: Token) -> list[Token]:
    """As in "on his neck he had a tattoo"."""
    part = mark.before("be", "have", "pronoun", "verb", "see", "article", "adjective", *PADDING)
    preposition = part.introducer()
    leads = preposition.has("at") and preposition.previous.has(*_CLAUSE_STARTS)
    return [part] if _is_a_place(part) and leads else []


def _parts_just_before(mark: Token) -> list[Token]:
    """As in "face and neck tattoos", and "his face was covered in scars"."""
    part = mark.before("be", "have", *PADDING)
    if not _is_a_place(part):
        return []
    # In "blue eyes tattoos", the eyes are another item of a list.
    if (
        part.previous.has("adjective")
        and not part.opener().has("article")
        and part is mark.previous
    ):
        return []
    fellow = part.before("and", "or")
    return (
        [fellow, part] if _is_a_place(fellow) and not fellow.previous.has("adjective") else [part]
    )


def _parts_after(mark: Token) -> list[Token]:
    """As in "a tattoo of a snake on his neck and arms" and "scar left cheek"."""
    parts, located = list[Token](), mark.after("label", *PADDING).has("part")
    for token in mark.later():
        if token.has("stop", "but", "not") or (token.has("mark", "feature") and (parts or located)):
            break
        if token.has("part") and located:
            if parts and token.next.has("adjective", "be", "mark"):
                break
            parts.append(token)
        elif _ends_the_places(token, found=bool(parts)):
            break
        located |= token.has("at") or token.text == "in"
    return parts


def _ends_the_places(token: Token, *, found: bool) -> bool:
    if found:
        return not token.has("and", "or", "owner", "article", "at", "of", "filler")
    if token.has("comma"):
        # "A scar, a long one, on his cheek" goes on, and "a scar, blue eyes" does not.
        following = token.after("article", "adjective", *PADDING)
        return not following.has("at", "it", "unknown", "verb", "number", "figure", "comma")
    return token.has("and") and not token.after("article", *PADDING).has("at", "unknown", "mark")


def _is_a_place(token: Token) -> bool:
    return token.has("part") and not token.has("feature") and token.roles["part"] != "hair"
