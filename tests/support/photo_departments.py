"""A department whose photo model is on."""

from io import BytesIO

import numpy as np

from mugshots import storage
from mugshots.core import packing
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.images import Image, read_image
from mugshots.models import Photo
from mugshots.operations import offenders, photos
from mugshots.operations.enrolment import Enrolment, enrol
from photo_model.work import work_for
from tests.support.drivers import KEYS, DepartmentDriver
from tests.support.pixels import Pixels, banded

SEEN = 4


class PhotoDepartment(DepartmentDriver):
    """Its pictures show the first four features, and not the other two."""

    def __init__(self, **policy):
        super().__init__(**{"photo_model": True} | policy)
        self.encoder, self.rng, self.booked = Pixels(), np.random.default_rng(0), 0

    def enrol(self, count, *, coded=True, noise=0.5, **person):
        pictures = []
        for face in self.rng.uniform(1, 5, (count, len(KEYS))):
            levels = np.rint(self.rng.normal(face, noise)).clip(1, 5).astype(np.uint8)
            pictures.append((banded(face[:SEEN]), levels if coded else None))
        return self.enrol_pictures(pictures, **person)

    def enrol_pictures(self, pictures, **person):
        """Each is a file's bytes with its coding, or with None."""
        people = []
        for file, levels in pictures:
            storage.keep(self.department.id, image := Image(file, file))
            self.booked += 1
            people.append(
                Enrolment(
                    OffenderDetails(**person),
                    BookingDetails(booking_number=f"N{self.booked}"),
                    [] if levels is None else [(None, packing.from_levels(levels))],
                    image.original_sha256,
                    image.shown_sha256,
                )
            )
        enrol(self.system, people=people)
        added = Photo.objects.filter(department=self.department).order_by("position")
        return list(added)[-len(people) :]

    def upload(self, file):
        """A new booking with a photo that nobody has coded."""
        offender = offenders.register_offender(self.system, details=OffenderDetails(surname="New"))
        self.booked += 1
        details = BookingDetails(booking_number=f"N{self.booked}")
        booking = offenders.record_booking(self.system, offender=offender, details=details)
        image = read_image(BytesIO(file))
        return Photo.objects.get(id=photos.add_photo(self.system, booking=booking, image=image))

    def work(self, seconds=60):
        return work_for(self.department, self.encoder, seconds=seconds)


def fitted_department(**policy):
    """With eighty coded photos, on which the photo model is fitted."""
    photo_dept = PhotoDepartment(**policy)
    photo_dept.coded = photo_dept.enrol(80)
    photo_dept.work()
    return photo_dept
