"""Degree and denial: what "very", "a bit" and "no" make of a word."""

from itertools import takewhile

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import HIGHEST, LOWEST
from witnesses.core.statements.tokens import LOOKS, NOUNS, PADDING, Token

MIDDLE = (LOWEST + HIGHEST) // 2
# Scales such as short to tall. The others run from none to much, as a department's own may.
_TWO_ENDED = {each.key for each in DEFAULT_CATALOGUE if each.low not in ("none", "not at all")}
# What a denial reaches through: "I didn't see him wearing any glasses".
_TRANSPARENT = ("be", "have", "see", "article", "owner", "of", "pronoun", "over", "under", *PADDING)


def is_amount(feature: str) -> bool:
    return feature not in _TWO_ENDED


def degree_word(word: Token) -> Token | None:
    for token in word.earlier():
        if token.has("very", "slightly"):
            return token
        if not token.has("filler", "article"):
            break
    return word.next if word.next.text == "ish" else None


def graded(feature: str, value: int, word: Token) -> int:
    """The value that a word gives, with any "very" or "a bit" before it."""
    if not (degree := degree_word(word)) or (is_amount(feature) and value == LOWEST):
        return value
    if is_amount(feature):
        return min(value + 1, HIGHEST) if degree.has("very") else max(value - 1, LOWEST + 1)
    if not degree.has("very"):
        return min(max(value, LOWEST + 1), HIGHEST - 1)
    return value if value == MIDDLE else LOWEST if value < MIDDLE else HIGHEST


def denial_of(word: Token) -> Token | None:
    """A denial reaches through "or", and a list that ends in one, but not through "and"."""
    listing = False
    for token in word.earlier():
        if token.has("not"):
            return None if _answers_what_went_before(token) else token
        if token.has("or") or (token.has("comma") and (listing or _list_ends_in_or(word))):
            listing = True
        elif token.has("adjective") and word.has(*NOUNS):
            continue
        elif not token.has(*_TRANSPARENT, *((*NOUNS, "adjective", "unknown") if listing else ())):
            break
    answer = word.after("label", "question")
    return answer if _answers_what_went_before(answer) else None


def is_doubtful(word: Token) -> bool:
    return word.has(*LOOKS) and (_is_unknown(word) or _is_taken_back(word) or _may_be_denied(word))


def _is_unknown(noun: Token) -> bool:
    """As in "a fake beard", "tattoos: unknown" and "glasses? I don't know"."""
    answer = noun.after("label", "question", "comma", "verb", "self")
    is_unanswered = answer.has("unsure") and answer.next.has("stop")
    is_doubted = noun.previous.has("doubt") or noun.after("label").has("doubt")
    return noun.has("feature", "mark") and (is_doubted or is_unanswered)


def _is_taken_back(word: Token) -> bool:
    """As in "a beard, no wait, a moustache" and "black hair. Scratch that"."""
    last = word.next if word.next.has("part") and not word.next.has("feature") else word
    gap = takewhile(lambda each: each.has("comma", "stop", *PADDING), last.later())
    return any(each.has("retraction") for each in gap)


def _may_be_denied(word: Token) -> bool:
    """Words that are not known lie between a denial and this: "he never grew a beard"."""
    start = word.before("unknown", "verb", "to", "be", "have", "see", "article", "of", *PADDING)
    return start.has("not") and not (denial_of(word) or _answers_what_went_before(start))


def _answers_what_went_before(token: Token) -> bool:
    """As in "glasses: none" and "barba no tenía"."""
    ends_clause = token.after("have", "see", "be").has("stop", "comma", "but")
    return token.has("none") or (token.has("not") and ends_clause)


def _list_ends_in_or(noun: Token) -> bool:
    if not noun.has(*NOUNS):
        return False
    end = noun.after("comma", *NOUNS)
    return end.has("or") and not end.next.has("about", "filler")
