"""Who is being spoken of: the person sought, the witness, or someone else who was there."""

from collections import Counter
from collections.abc import Iterator, Sequence

from witnesses.core.statements.tokens import LOOKS, PADDING, Token


def set_aside_others(tokens: Sequence[Token]) -> None:
    """Marks the tokens that say nothing of the person sought."""
    _set_aside_second_suspect(tokens)
    introduced = False
    for token in tokens:
        if token.set_aside:
            continue
        if token.has("unsure", "compare"):
            _set_aside_clause(token)
        elif token.has("self", "bystander") or _is_another_person(token, introduced):
            _set_aside_description(token)
        introduced |= token.has("person", "pronoun") and not token.set_aside
    if sought := sex_word(tokens):
        for token in tokens:
            if sex_of(token) not in ("", sex_of(sought)):
                _set_aside_description(token)


def sex_word(tokens: Sequence[Token]) -> Token | None:
    """The first word for the sex that most words give. In a tie, the earlier."""
    said = [each for each in tokens if sex_of(each) and not each.set_aside]
    votes = Counter[str]()
    for word in said:
        votes[sex_of(word)] += _weight(word)
    for sex, _ in (+votes).most_common(1):
        return next(each for each in said if sex_of(each) == sex)
    return None


def _weight(word: Token) -> int:
    """Witnesses keep "he" and "she" for the person sought, and "took her bag" is the victim's."""
    if word.has("pronoun"):
        return 2
    if word.has("owner"):
        return not word.previous.has("verb", "unknown")
    return 0 if word.before("article", "be", *PADDING).has("not") else 1 + word.has("suspect")


def sex_of(token: Token) -> str:
    return token.roles.get("person") or token.roles.get("pronoun") or token.roles.get("sex", "")


def _set_aside_second_suspect(tokens: Sequence[Token]) -> None:
    """A description is of one person. From "the other one" on, "he" is someone else."""
    other = described = False
    for token in tokens:
        if token.has("second") and described:
            other = True
        elif token.has("first"):
            other = False
        token.set_aside = other
        described |= token.has(*LOOKS)


def _set_aside_clause(opening: Token) -> None:
    """As in "not sure if he had a beard" and "older than my son"."""
    if opening.has("compare") and opening.previous.has("adjective"):
        opening.previous.set_aside = True
    ends = ("pronoun", "have", "and") if opening.has("compare") else ()
    if opening.next.has("about"):
        return  # "I don't know, maybe thirty", without its comma.
    for token in opening.later():
        if token.has("stop", "comma", "but", *ends):
            return
        token.set_aside = token.has("person", "bystander", *LOOKS)
        if opening.has("compare") and token.has("bystander", "witness"):
            return


def _is_another_person(token: Token, introduced: bool) -> bool:
    """Once the person has been introduced, "pushed an old man" brings in another."""
    if not token.has("person") or token.has("suspect"):
        return False
    if token.opener().has("mine"):
        return True
    is_object = token.introducer().has("unknown", "verb", "at", "have")
    return introduced and is_object and token.opener().has("article")


def _set_aside_description(someone: Token) -> None:
    someone.set_aside = True
    if not someone.has("self", "pronoun", "owner"):
        for token in _own_adjectives(someone):
            token.set_aside = True
    for token in _said_after(someone):
        token.set_aside = True


def _own_adjectives(noun: Token) -> Iterator[Token]:
    opener = noun.opener()
    return (each for each in noun.earlier() if opener.start < each.start < noun.start)


def _said_after(someone: Token) -> list[Token]:
    """Up to the end of the sentence, or to the next mention of the person sought."""
    following = someone.after("comma", *PADDING)
    apposition = someone.next.has("bracket") or (
        someone.next.has("comma") and following.has("article")
    )
    goes_on = following.has("be", "have", "of", "part") and (
        not someone.next.has("comma") or someone.next.next.has("who")
    )
    adjoins = someone.after(*PADDING).has(*LOOKS)
    if not (someone.has("self", "owner") or apposition or goes_on or adjoins):
        return []
    said: list[Token] = []
    for token in someone.later():
        described = any(each.has(*LOOKS) for each in said)
        if token.has("person") and not _renames(someone, token):
            return [each for each in said if each not in set(_own_adjectives(token))]
        if token.has("stop", "but", "pronoun", "see") or (token.has("owner") and sex_of(token)):
            break
        # "I was scared, and..." has moved on without describing anyone.
        if token.has("comma", "and") and said and not (described or said[0].has("bracket")):
            break
        if token.has("past") and someone.has("self") and described:
            break
        said.append(token)
    return said


def _renames(someone: Token, noun: Token) -> bool:
    """As in "the clerk was a short man" and "the clerk, a short man,"."""
    introducer = noun.introducer()
    is_beside = someone in (introducer, introducer.previous) and not noun.has("suspect")
    return is_beside or (introducer.has("be") and introducer.before(*PADDING, "comma") is someone)
