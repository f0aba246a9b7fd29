"""What a witness is told before any photo. A change of wording is a new version."""

from django.utils.translation import gettext_lazy as _

VERSION = 1
TEXT = (
    _("The person you saw may or may not be in the photos."),
    _("You do not have to pick anyone."),
    _("The investigation will go on whether or not you pick someone."),
    _("It matters as much to clear innocent people as to find the right one."),
    _("Hair and facial hair may have changed since a photo was taken."),
    _("If you are not sure of an answer, choose “I don’t know”. Please do not guess."),
)
