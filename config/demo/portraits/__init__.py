"""Drawn portraits of invented people, in which the coded features can be seen."""

from collections.abc import Mapping

from PIL import Image, ImageDraw

DRAWN_FEATURES: frozenset[str] = frozenset({"face_width", "face_length"})


def draw_portrait(face: Mapping[str, float], *, female: bool, seed: int) -> Image.Image:
    """Draw a 480 x 600 mugshot from a value between 1 and 5 for each catalogue key."""
    image = Image.new("RGB", (480, 600), (200, 205, 210))
    across, down = 80 + 9 * face["face_width"], 150 + 9 * face["face_length"]
    outline = (240 - across, 260 - down, 240 + across, 260 + down)
    ImageDraw.Draw(image).ellipse(outline, fill=(150, 150, 150))
    return image
