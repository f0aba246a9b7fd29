"""The nouns near a word that it might be said of. `subjects` chooses among them."""

from dataclasses import dataclass

from witnesses.core.statements.tokens import NOUNS, PADDING, Token
from witnesses.core.statements.vocabulary import PERSON

# Clothes, cars and other people, and whatever cannot be told.
OTHER = "other"
JOINS = ("comma", "and", "or")
# What may lie between a noun and something that is said of it later.
_PREDICATE: tuple[str, ...] = ("adjective", "origin", "not", "or", "article", "of", *PADDING)
_PREDICATE += ("measure", "figure", "over", "under")


@dataclass(frozen=True)
class Subject:
    part: str
    noun: Token | None = None
    # Whether a verb such as "was" ties the word to the noun.
    by_verb: bool = False
    # Whether a comma or the like parts them.
    apart: bool = False


def noun_ahead(adjective: Token) -> Subject | None:
    """The noun that ends a run of adjectives. A word that is not known may be one."""
    unknown, apart = list[Token](), False
    for token in adjective.later():
        if token.has(*NOUNS) and not (token.has("pronoun") or token.previous.has(*JOINS)):
            return Subject(_part_named(token), token, apart=apart)
        if token.text == "one":
            return Subject(OTHER, token) if adjective.has("general") else None
        if token.has("unknown") and adjective.language == "en" and len(unknown) < 2 and not apart:
            unknown.append(token)
        elif token.has(*JOINS) and not unknown:
            apart = True
        elif not token.has("adjective", "origin", *PADDING):
            break
    return Subject(OTHER, unknown[0]) if unknown else None


def noun_behind(word: Token) -> Subject:
    """With no noun in its clause, a word is about the person."""
    verb, apart = None, False
    for token in word.earlier():
        if token.has("it"):
            return Subject(*_last_part(token), by_verb=True, apart=apart)
        if token.has("unknown", *NOUNS):
            noun = _subject_of_verb(token, verb) if verb else token
            return Subject(_part_named(noun), noun, by_verb=bool(verb), apart=apart)
        if token.has("be") or token.roles.get("cue") == "height":
            verb = token
        elif token.has("comma", "and") or (token.has("but") and not verb):
            if verb and not verb.has("which"):
                break
            # "And" goes on with a list of adjectives, or else starts something new.
            apart |= token.has("comma") or not token.before(*PADDING).has("adjective")
        elif not token.has(*_PREDICATE):
            break
    return Subject(PERSON, by_verb=bool(verb), apart=apart)


def topic(adjective: Token) -> Subject:
    """The part still being spoken of, in "his eyebrows sat low and were very straight"."""
    noun = adjective.before("unknown", "be", "adjective", *JOINS, *PADDING)
    # Where its own noun would stand, a word that is not known may be that noun.
    beside = adjective.after if adjective.language == "en" else adjective.before
    if beside(*PADDING).has("unknown") or not noun.has("part"):
        return Subject(OTHER)
    return Subject(_part_named(noun), noun)


def part_after_preposition(adjective: Token) -> Token | None:
    """As in "thin in the face" and "ancho de cara", but not in "alto, de cara ancha"."""
    part = adjective.next.after("owner")
    has_its_own = part.after(*PADDING).has("adjective")
    is_linked = adjective.next.has("of") or adjective.next.text in ("across", "around")
    fits = part.roles.get("part") in adjective.answers
    return part if is_linked and fits and not has_its_own else None


def _subject_of_verb(nearest: Token, verb: Token) -> Token:
    """In "the man with the gun was tall", it is not the gun."""
    if verb.has("which") or nearest.has("pronoun", "person"):
        return nearest
    if nearest.has("unknown") or nearest.introducer().has("have", "of", "at", "verb", "unknown"):
        for token in nearest.earlier():
            if token.has("person"):
                return token
            if token.has("stop", "comma", "and", "but", "be", "pronoun") or token.text == "had":
                break
    return nearest


def _last_part(pronoun: Token) -> tuple[str, Token | None]:
    """What "it" stands for. In "it was dark" there is nothing."""
    noun = next((each for each in pronoun.earlier() if each.has(*NOUNS)), None)
    if noun and noun.has("part"):
        return _part_named(noun), noun
    # "They" is also one person whose sex is not known.
    is_person = pronoun.has("they") and not (noun and noun.has("thing", "bystander", "mark"))
    return (PERSON if is_person else OTHER), None


def _part_named(noun: Token) -> str:
    # The neck in "camisa de cuello ancho" is the shirt's.
    of_a_thing = noun.previous.text == "de" and noun.previous.previous.has("thing")
    if noun.set_aside or of_a_thing or noun.opener().has("mine"):
        return OTHER
    return noun.roles.get("part") or (PERSON if noun.has("person", "pronoun") else OTHER)
