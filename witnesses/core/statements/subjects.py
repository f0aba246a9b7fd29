"""What an adjective or a measure is said of: the person, a part of them, or something else."""

from itertools import takewhile

from witnesses.core.statements.nouns import (
    JOINS,
    OTHER,
    Subject,
    noun_ahead,
    noun_behind,
    part_after_preposition,
    topic,
)
from witnesses.core.statements.tokens import PADDING, Token
from witnesses.core.statements.vocabulary import PERSON

# What starts a noun's phrase, so that the adjectives after it are that noun's.
_OPENERS = ("have", "article", "owner", "mine")


def subjects_of(adjective: Token) -> list[Subject]:
    """There are two in "brown hair and eyes", and in "pelo y ojos negros"."""
    first = _subject_of(adjective)
    if not first.noun or first.part in (PERSON, OTHER):
        return [first]
    if first.noun.start > adjective.start:
        join, second = first.noun.next, first.noun.next.next
    else:
        join = first.noun.before("owner")
        second = join.previous
    is_bare = not (second.previous.has("adjective") or second.next.has("adjective", "be", "mark"))
    if join.has("and") and second.has("part") and is_bare and not second.has("feature"):
        return [first, Subject(second.roles["part"], second)]
    return [first]


def measures_the_person(measure: Token) -> bool:
    """Not so in "the fence was six feet tall", or in "a Ford, twenty years old"."""
    behind, is_age = noun_behind(measure), measure.roles["measure"] == "age"
    if behind.noun and behind.noun.has("has_an_age") and is_age:
        return False
    # A word that is not known may be slang for a man, and things are seldom 5'10".
    if behind.noun and behind.noun.has("unknown") and measure.has("certain") and not is_age:
        return True
    return behind.part != OTHER or behind.apart or not behind.by_verb


def _subject_of(adjective: Token) -> Subject:
    if adjective.has("person"):
        return Subject(PERSON, adjective)
    if part := part_after_preposition(adjective):
        return Subject(part.roles["part"], part)
    ahead, behind = noun_ahead(adjective), noun_behind(adjective)
    goes_ahead = _goes_with_noun_ahead if adjective.language == "en" else _precedes_its_noun
    if ahead and goes_ahead(adjective, ahead, behind):
        return ahead
    if ahead and _could_go_either_way(adjective, ahead, behind):
        return Subject(OTHER)
    if behind.part != PERSON and behind.part in adjective.answers:
        return _part_or_person(adjective, behind)
    if PERSON not in adjective.answers and not adjective.has("origin"):
        return topic(adjective)
    return Subject(OTHER if _stays_with(adjective, behind) else PERSON)


def _goes_with_noun_ahead(adjective: Token, ahead: Subject, behind: Subject) -> bool:
    """In English. `general` adjectives, such as "thin", also describe things."""
    fits, general = ahead.part in adjective.answers, adjective.has("general")
    suits_person = PERSON in adjective.answers or adjective.has("origin")
    fits_behind = behind.part != PERSON and behind.part in adjective.answers
    # "Hair brown eyes blue."
    if fits_behind and not behind.apart and _awaits_adjective(behind):
        return False
    # "A tall, thin man" and "had long, dark hair".
    if ahead.part == PERSON or adjective.before("adjective", *JOINS, *PADDING).has(*_OPENERS):
        return fits or general or not (ahead.apart and suits_person)
    # "Short hair" and "heavy coat", but not "stocky goatee".
    if adjective.after(*PADDING) is ahead.noun:
        return fits or general or not _starts_new_item(ahead)
    # "Long, dark hair", since a person cannot be long.
    if not suits_person:
        return not ahead.apart or (fits and not fits_behind)
    # "Tall, dark hair" and "he was short brown hair".
    if ahead.apart or _is_predicate_of_person(adjective, behind):
        return False
    # "Short brown hair" and "heavy black coat", but not "short stocky brown hair".
    return _whole_run_fits(adjective, ahead) or (ahead.part == OTHER and general)


def _precedes_its_noun(adjective: Token, ahead: Subject, behind: Subject) -> bool:
    """In Spanish, where only the like of "poco pelo" and "baja estatura" do."""
    follows_a_noun = behind.part != PERSON and not behind.apart
    if follows_a_noun or ahead.apart or ahead.part not in adjective.answers:
        return False
    # In "delgado cara redonda", the face has an adjective of its own.
    is_its_only = adjective.next is ahead.noun and not adjective.next.next.has("adjective")
    return is_its_only or PERSON not in adjective.answers


def _could_go_either_way(adjective: Token, ahead: Subject, behind: Subject) -> bool:
    """As "short" could in "Male, short, dark hair"."""
    if adjective.language == "es" or behind.by_verb or not ahead.apart or ahead.part != "hair":
        return False
    if not (adjective.has("general") and _whole_run_fits(adjective, ahead)):
        return False
    # "Tall, thin, dark hair" is still describing the person.
    earlier = adjective.before("comma", "and", *PADDING)
    only_of_person = PERSON in earlier.answers and "hair" not in earlier.answers
    return not (only_of_person or earlier.has("measure") or _is_settled(adjective, ahead))


def _part_or_person(adjective: Token, behind: Subject) -> Subject:
    """For an adjective that suits the part named before it."""
    adjoins = not behind.apart and (adjective.language == "es" or _awaits_adjective(behind))
    gap = takewhile(lambda each: each.has("comma", *PADDING), adjective.earlier())
    if behind.by_verb or adjoins or any(each.has("correction") for each in gap):
        return behind
    if adjective.answers[behind.part] == adjective.answers.get(PERSON):
        return behind
    if PERSON not in adjective.answers:
        # In "short hair, white, thirties", it is a word for race.
        is_origin = adjective.has("origin") and adjective.language == "en" and behind.apart
        return Subject(OTHER) if is_origin and not _goes_on_with_hair(adjective) else behind
    if behind.part != "hair":
        # "Cara flaca, huesuda" may be saying one thing twice.
        is_next = adjective.language == "es" and adjective.previous.has("comma")
        return Subject(OTHER if is_next and _is_settled(adjective, behind) else PERSON)
    if _is_settled(adjective, behind):
        return Subject(PERSON)
    return behind if _goes_on_with_hair(adjective) else Subject(OTHER)


def _goes_on_with_hair(adjective: Token) -> bool:
    """In "brown hair, short and curly" it is the hair, but in "brown hair, short" who can say?"""
    fellow = adjective.after("and", "comma", *PADDING)
    return "hair" in fellow.answers and PERSON not in fellow.answers and not noun_ahead(fellow)


def _stays_with(adjective: Token, behind: Subject) -> bool:
    """Whether it describes the thing before it, as in "the van was white, old"."""
    if adjective.has("general") and adjective.before(*PADDING).has("verb"):
        return True  # "Hablaba bajo."
    if behind.part == PERSON or not behind.noun:
        # "Uno chiquito" is one of whatever was last spoken of.
        return behind.part == OTHER or (adjective.has("vague") and adjective.previous.text == "uno")
    known_thing = behind.part == OTHER and not behind.noun.has("unknown")
    if behind.by_verb:
        return adjective.has("general") or (known_thing and not behind.apart)
    if adjective.language == "es" and not behind.apart:
        return adjective.has("general")
    return behind.part == OTHER and adjective.has("vague")


def _starts_new_item(subject: Subject) -> bool:
    """In a list with no commas: "stocky goatee glasses"."""
    return subject.noun is not None and subject.noun.has("feature", "unknown", "mark")


def _awaits_adjective(behind: Subject) -> bool:
    """As in "hair brown eyes blue", but not in "brown hair blue eyes" or "goatee thin lips"."""
    if behind.by_verb or not behind.noun:
        return behind.by_verb
    if behind.noun.has("feature") or behind.noun.introducer().has("at"):
        return False
    # The first item of a list shows whether its nouns come first.
    items = takewhile(lambda each: each.has("adjective", "part"), behind.noun.earlier())
    return not [behind.noun, *items][-1].has("adjective")


def _is_predicate_of_person(adjective: Token, behind: Subject) -> bool:
    """As in "he was short brown hair" and "male white brown hair"."""
    tie = ("be", "person") if adjective.has("origin") else ("be",)
    return behind.part == PERSON and adjective.before(*PADDING).has(*tie)


def _whole_run_fits(adjective: Token, ahead: Subject) -> bool:
    run = [adjective, *takewhile(lambda each: each is not ahead.noun, adjective.later())]
    return all(ahead.part in each.answers for each in run if each.has("adjective"))


def _is_settled(adjective: Token, subject: Subject) -> bool:
    """Whether another adjective gives the part the same feature, as in "short, long hair"."""
    part, noun = subject.part, subject.noun or adjective
    fellows = (
        each
        for side in (noun.earlier(), noun.later())
        for each in takewhile(lambda each: each.has("adjective", *JOINS, *PADDING), side)
    )
    features = adjective.answers[part].keys()
    return any(
        features & each.answers.get(part, {}).keys() for each in fellows if each is not adjective
    )
