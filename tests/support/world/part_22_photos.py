from mugshots.core.photo_kinds import PhotoKind
from mugshots.operations import photos


def build(station):
    act, profile = station.act("administrator"), station.book()
    photos.relabel_photo(act, photo=profile.id, kind=PhotoKind.PROFILE)
    photos.move_photo(act, photo=profile.id, booking=station.book().booking_id)
