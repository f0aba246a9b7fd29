"""Where on the body a scar, a mark or a tattoo was said to be."""

from witnesses.core.statements.tokens import PADDING, Token

# By the part named, where that is not the face. Skin is nowhere in particular.
_PLACES = {
    **dict.fromkeys(("head", "hair", "ears"), "head"),
    **dict.fromkeys(("arms", "shoulders"), "arm"),
    **dict.fromkeys(("skin", "build", "height"), ""),
    **{part: part for part in ("neck", "chest", "abdomen", "back")},
    **{"hands": "hand", "legs": "leg", "feet": "foot"},
}


def places_of(mark: Token) -> dict[str, Token]:
    """Each place, with the word that names it. An empty place is anywhere."""
    parts = _parts_before(mark) or _parts_after(mark)
    places = {_PLACES.get(part.roles["part"], "face"): part for part in parts}
    return places or {mark.roles.get("place", ""): mark}


def _parts_before(mark: Token) -> list[Token]:
    """As in "neck tattoo", "his face was covered in tattoos" and "en el cuello tenía un tatuaje"."""
    part = mark.before("be", "have", "article", "adjective", *PADDING)
    if not part.has("part") or part.has("feature"):
        return []
    is_next_to = part is mark.before("be", *PADDING)
    starts_clause = part.introducer().has("at", "of") and part.introducer().previous.has(
        "stop", "comma", "and", "but"
    )
    # In "blue eyes tattoo on arm", the eyes are another item of the list.
    is_described = part.previous.has("adjective") or part.roles["part"] == "hair"
    if starts_clause or (is_next_to and not is_described and not _parts_after(mark)):
        fellow = part.previous.previous
        is_pair = part.previous.has("and") and fellow.has("part") and not fellow.has("feature")
        return [fellow, part] if is_pair and not fellow.previous.has("adjective") else [part]
    return []


def _parts_after(mark: Token) -> list[Token]:
    """As in "a tattoo of a snake on his neck and arms" and "scar left cheek"."""
    parts, located = list[Token](), mark.after(*PADDING).has("part")
    for token in mark.later():
        if token.has("stop", "but", "not") or (token.has("mark", "feature") and (parts or located)):
            break
        if token.has("part") and located:
            if token.next.has("adjective", "be") and parts:
                break
            parts.append(token)
        elif parts and not token.has("and", "owner", "article", "at", "of", "filler"):
            break
        elif token.has("comma", "and") and not parts and _starts_new_item(token):
            break
        located |= token.has("at") or token.text in ("in", "del")
    return parts


def _starts_new_item(join: Token) -> bool:
    following = join.after("article", *PADDING)
    return not following.has("at", "unknown", "mark")
