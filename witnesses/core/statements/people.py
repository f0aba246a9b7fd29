"""Who is being spoken of: the person sought, the witness, or someone else who was there."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from witnesses.core.statements.tokens import LOOKS, PADDING, Token


def set_aside_others(tokens: Sequence[Token]) -> None:
    """Marks the tokens that say nothing of the person sought."""
    _set_aside_second_suspect(tokens)
    introduced = False
    for token in tokens:
        if token.set_aside:
            continue
        if token.has("unsure"):
            _set_aside_unsure(token)
        elif token.has("compare"):
            _set_aside_comparison(token)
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
    named = {sex_of(each) for each in said if each.has("person")}
    if named and any(each.set_aside and each.has("person", "bystander") for each in tokens):
        # In "a man pushed an old lady and she fell", the pronoun is the bystander's.
        said = [each for each in said if sex_of(each) in named]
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
        if token.has("second") and described and not token.next.has("part", "thing", "unit"):
            other = True
        elif token.has("first", "suspect") and token.introducer().has("stop", "but"):
            other = False
        token.set_aside = other
        described |= token.has(*LOOKS)


def _set_aside_unsure(opening: Token) -> None:
    """As in "not sure if he had a beard", but not "I don't know maybe thirty"."""
    if not opening.next.has("about"):
        clause = takewhile(lambda each: not each.has("stop", "comma", "but"), opening.later())
        _set_aside(each for each in clause if each.has("person", *LOOKS))


def _set_aside_comparison(than: Token) -> None:
    """Nothing is learnt from "older than my son"."""
    ends = ("stop", "comma", "but", "and", "pronoun", "have", "verb")
    _set_aside(takewhile(lambda each: not each.has(*ends), than.later()))
    if than.previous.has("adjective") and not than.has("likeness"):
        than.previous.set_aside = True


def _is_another_person(token: Token, introduced: bool) -> bool:
    """Once the person has been introduced, "pushed an old man" brings in another."""
    if not token.has("person") or token.has("suspect"):
        return False
    if token.opener().has("mine"):
        return True
    is_object = token.introducer().has("unknown", "verb", "at", "have")
    return introduced and is_object and token.opener().has("article")


def _set_aside_description(someone: Token) -> None:
    _set_aside([someone])
    if someone.has("person", "bystander"):
        _set_aside(_own_adjectives(someone))
    if _is_described_next(someone):
        _set_aside(_said_after(someone))


def _own_adjectives(noun: Token) -> list[Token]:
    opener = noun.opener()
    return list(takewhile(lambda each: each is not opener, noun.earlier()))


def _is_described_next(someone: Token) -> bool:
    """So in "the clerk was tall", but not in "he hit the clerk, tall, thin" or "I was scared"."""
    if someone.has("owner"):
        return someone.after("adjective", *PADDING).has("part", "feature")
    if someone.has("self"):
        first = someone.after("self", "not", "be", "have", "article", "owner", "of", *PADDING)
        return first.has("part", "person", "origin", *LOOKS)
    if not someone.next.has("comma"):
        # A sentence's subject may be far from its verb: "the officer who came later was tall".
        far = (
            ("verb", "unknown", "at", "owner", "thing") if someone.introducer().has("stop") else ()
        )
        first = someone.after(*far, *PADDING)
        return first.has("be", "have", "of", *LOOKS) or first.roles.get("cue") == "height"
    # "The clerk, a short woman", "the clerk, who is short" and "The clerk, she's short".
    aside = someone.next.next
    is_resumed = aside.has("pronoun") and someone.introducer().has("stop", "bystander")
    return someone.next.has("bracket") or aside.has("article", "who") or is_resumed


def _said_after(someone: Token) -> list[Token]:
    """Up to the end of the sentence, or to the next mention of the person sought."""
    said: list[Token] = []
    for token in someone.later():
        if token.has("person") and not _renames(someone, token):
            return [each for each in said if each not in _own_adjectives(token)]
        if _moves_on(someone, said, token):
            break
        said.append(token)
    return said


def _moves_on(someone: Token, said: Sequence[Token], token: Token) -> bool:
    if token.has("stop", "but", "see", "says"):
        return True
    if token.has("pronoun", "sex"):
        return not (len(said) == 1 and said[0].has("comma"))
    if any(each.has(*LOOKS) for each in said):
        # "Yo soy bajita y era alto": the witness speaks of themselves in the present.
        return token.has("past") and someone.has("self")
    return token.has("comma", "and") and bool(said) and not said[0].has("bracket")


def _renames(someone: Token, noun: Token) -> bool:
    """As in "the clerk was a short man" and "the clerk, a short man,"."""
    links = ("adjective", "origin", "measure", "article", "be", "comma", "pronoun", *PADDING)
    is_new = noun.has("suspect") or noun.opener().has("owner")
    return noun.before(*links) is someone and not is_new


def _set_aside(tokens: Iterable[Token]) -> None:
    for token in tokens:
        token.set_aside = True
