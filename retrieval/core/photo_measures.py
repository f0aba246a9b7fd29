"""Plain measures of a framed photo, which need no model: its light, its colours and its backdrop.

No face is searched for. Each measure is read where a booking photo's framing puts its subject.
Lightness and colour are in CIE L*a*b*.
"""

from io import BytesIO

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy.ndimage import maximum_filter1d

# Left, top, right and bottom, as shares of the photo.
Box = tuple[float, float, float, float]

_SIZE, _OUTLINE = (90, 112), (12, 15)
MEASURES = np.dtype(
    [
        ("face", np.int8, 3),
        ("hair", np.int8, 3),
        ("background", np.int8, 3),
        # How much lighter one cheek is than the other.
        ("side_light", np.int8),
        # The chroma of the most colourful tenth. It is 0 in a black-and-white photo.
        ("colourfulness", np.int8),
        # The depth of a dark line across the bridge of the nose, in hundredths of the skin's L*.
        ("frames", np.int8),
        # Lightness on a coarse grid, by which two files of one picture are recognised.
        ("outline", np.int8, _OUTLINE[0] * _OUTLINE[1]),
    ]
)
_FACE, _HAIR = (0.35, 0.47, 0.65, 0.62), (0.35, 0.08, 0.65, 0.2)
_CHEEKS = (0.32, 0.5, 0.44, 0.62), (0.56, 0.5, 0.68, 0.62)
_CORNERS = (0, 0, 0.1, 0.25), (0.9, 0, 1, 0.25)
_BRIDGE = (0.44, 0.33, 0.56, 0.56)
# In rows: how far above and below a line the skin is looked for, and how far the line may wander.
_REACH, _WANDER = 4, 5
# Each row is divided by white's value.
_XYZ_OF_RGB = np.array(
    [[0.434, 0.3762, 0.1898], [0.2126, 0.7152, 0.0722], [0.0178, 0.1094, 0.8728]]
)
_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)


def measure(photo: bytes) -> bytes:
    """One record of MEASURES."""
    with Image.open(BytesIO(photo)) as image:
        image.draft("RGB", _SIZE)
        lab = _lab(np.asarray(image.convert("RGB").resize(_SIZE, Image.Resampling.BOX)))
    face, light = _pixels(lab, _FACE), lab[..., 0]
    # The upper quartile, so that glasses, nostrils and a moustache do not count.
    skin = float(np.quantile(face[:, 0], 0.75))
    left, right = (np.median(_pixels(lab, cheek)[:, 0]) for cheek in _CHEEKS)
    outline = Image.fromarray(light.astype(np.float32)).resize(_OUTLINE, Image.Resampling.BOX)
    values: list[ArrayLike] = [
        [skin, *np.median(face[:, 1:], axis=0)],
        np.median(_pixels(lab, _HAIR), axis=0),
        np.median(np.vstack([_pixels(lab, corner) for corner in _CORNERS]), axis=0),
        [left - right, np.quantile(np.hypot(lab[..., 1], lab[..., 2]), 0.9)],
        [100 * _line_depth(_within(light, _BRIDGE), skin) / max(skin, 1)],
        np.asarray(outline).ravel(),
    ]
    return np.concatenate(values).round().clip(-127, 127).astype(np.int8).tobytes()


def _lab(rgb: NDArray[np.uint8]) -> NDArray[np.float64]:
    xyz = _LINEAR[rgb] @ _XYZ_OF_RGB.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).transpose(2, 0, 1)
    return np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def _within(image: NDArray[np.float64], box: Box) -> NDArray[np.float64]:
    left, top, right, bottom = (np.tile(_SIZE, 2) * box).round().astype(int)
    return image[top:bottom, left:right]


def _pixels(lab: NDArray[np.float64], box: Box) -> NDArray[np.float64]:
    return _within(lab, box).reshape(-1, 3)


def _line_depth(light: NDArray[np.float64], skin: float) -> float:
    """Of the darkest line that crosses the whole patch. Eyes and eyebrows leave a gap."""
    # Skin is also looked for to either side, past a frame's upright rims. A glare is not skin.
    beside = np.minimum(maximum_filter1d(light, _WANDER, axis=1), skin + 5)
    around = sliding_window_view(beside, 2 * _REACH + 1, axis=0)
    above, below = around[..., :_REACH].max(axis=2), around[..., -_REACH:].max(axis=2)
    depth = np.minimum(above, below) - light[_REACH:-_REACH]
    nearby = sliding_window_view(depth, _WANDER, axis=0).max(axis=2)
    return float(np.quantile(nearby, 0.1, axis=1).max())
