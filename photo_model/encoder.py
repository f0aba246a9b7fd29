"""From a photo to its embedding: a few hundred numbers for each pretrained image model."""

from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import IO

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from PIL import Image, ImageOps

from photo_model import extra
from photo_model.architectures import SIDE

DEFAULT_MODELS = "google/siglip-base-patch16-224,facebook/dinov2-small"
# What Pillow raises for a file that is no whole image.
UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


class Encoder:
    def __init__(self, models: str, *, threads: int) -> None:
        """`models` holds Hugging Face names or folders, separated by commas."""
        if not extra.installed():
            raise extra.Unavailable(extra.HOW_TO_INSTALL)
        network = import_module("photo_model.network")
        sources = [source.strip() for source in models.strip(", ").split(",")]
        self._networks = [network.Network(source, threads=threads) for source in sources]
        digests = "".join(each.digest for each in self._networks)
        # Embeddings are comparable only within one version.
        self.version = sha256(digests.encode()).hexdigest()[:12]
        self.name = " + ".join(Path(source).name for source in sources)

    def embed(self, file: IO[bytes] | Path) -> NDArray[np.float16]:
        """The whole photo, squeezed to a square: cropping would lose the hair or the chin."""
        with Image.open(file) as picture:
            picture.draft("RGB", (SIDE, SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGB")
        square = np.asarray(upright.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
        pixels = np.ascontiguousarray(square.transpose(2, 0, 1)[None], dtype=np.float32)
        parts = [each.embed(pixels).ravel() for each in self._networks]
        return np.concatenate(parts, dtype=np.float16)


def configured() -> Encoder:
    """This server's encoder, loaded once."""
    return _loaded(settings.PHOTO_MODEL or DEFAULT_MODELS, settings.PHOTO_THREADS)


@cache
def _loaded(models: str, threads: int) -> Encoder:
    return Encoder(models, threads=threads)
