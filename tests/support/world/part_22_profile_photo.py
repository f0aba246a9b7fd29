from mugshots.core.photo_kinds import PhotoKind
from mugshots.operations import photos


def build(dept):
    act, profile = dept.act("administrator"), dept.book()
    photos.relabel_photo(act, photo=profile.id, kind=PhotoKind.PROFILE)
    photos.move_photo(act, photo=profile.id, booking=dept.book().booking_id)
