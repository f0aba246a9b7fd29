"""How light a face looks in its photo, whether through skin tone or through exposure.

Two faces that coders gave the same skin tone can still differ plainly, so fillers are also held
to the very images that the witness will see.
"""

import numpy as np
from PIL.Image import Image

# Left, top, right and bottom of the nose and cheeks, as shares of a framed photo.
PATCH = (0.35, 0.47, 0.65, 0.62)
# In CIE L*, by which a filler may differ from the suspect.
LIMIT = 10.0


def face_lightness(photo: Image) -> float:
    """CIE L* of the patch, from 0 (black) to 100 (white).

    Of its upper quartile, so that glasses, nostrils and a moustache do not count.
    """
    left, top, right, bottom = (np.tile(photo.size, 2) * PATCH).tolist()
    patch = np.asarray(photo.crop((left, top, right, bottom)).convert("L"))
    grey = float(np.quantile(patch, 0.75)) / 255
    linear = grey / 12.92 if grey <= 0.04045 else ((grey + 0.055) / 1.055) ** 2.4
    return 903.3 * linear if linear <= 0.008856 else 116 * linear ** (1 / 3) - 16


def alike(one: float, other: float) -> bool:
    return abs(one - other) <= LIMIT
