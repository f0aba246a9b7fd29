"""What a witness is told before any photo. New wording in any language is a new version."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from witnesses.terms import Kind

VERSION = 1
_PHOTOS = (
    _("The person you saw may or may not be in the photos."),
    _("You do not have to pick anyone."),
    _("The investigation will go on whether or not you pick someone."),
    _("It matters as much to clear innocent people as to find the right one."),
    _("Hair and facial hair may have changed since a photo was taken."),
)
_QUESTIONS = (_("If you are not sure of an answer, choose “I don’t know”. Please do not guess."),)
_LINEUP = (
    _("The photos are in random order, and the officer cannot help you choose."),
    _("If you are not sure, choose “I cannot say”. Please do not guess."),
)
_ALONE = (_("Tell us only what you remember yourself, not what others have told you."),)
_TEXT: dict[str, tuple[object, ...]] = {
    Kind.LINEUP: _PHOTOS + _LINEUP,
    Kind.DESCRIPTION: _ALONE + _QUESTIONS,
}


def text(kind: str, language: str) -> tuple[str, ...]:
    with translation.override(language):
        return tuple(map(str, _TEXT.get(kind, _PHOTOS + _QUESTIONS)))
