"""A photo is given out only if it is the one that the ledger names."""

from io import BytesIO
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.files.storage import default_storage

from mugshots import storage
from mugshots.images import read_image
from tests.support.drivers import picture


def test_a_missing_or_altered_file_is_refused_and_storing_it_again_mends_it():
    department, image = uuid4(), read_image(BytesIO(picture(1)))
    file = Path(default_storage.path(storage.name_of(department, image.shown_sha256)))
    with pytest.raises(storage.DamagedPhoto, match="is missing") as missing:
        storage.read(department, image.shown_sha256)
    storage.keep(department, image)
    file.write_bytes(picture(2))
    with pytest.raises(storage.DamagedPhoto, match="has been altered") as altered:
        storage.read(department, image.shown_sha256)
    assert (missing.value.missing, altered.value.missing) == (True, False)
    storage.keep(department, image)
    assert storage.read(department, image.shown_sha256) == image.shown
