"""Drawn portraits of invented people, in which the coded features can be seen."""

from collections.abc import Mapping

from PIL import Image

from demo.portraits import body, facial_hair, hair, marks
from demo.portraits.brows import draw_brows
from demo.portraits.canvas import Canvas
from demo.portraits.ears import draw_ears
from demo.portraits.eyes import draw_eyes
from demo.portraits.haircut import Haircut
from demo.portraits.mouth import draw_mouth
from demo.portraits.nose import draw_nostrils
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.relief import draw_head

# Left out are height, which the common framing hides, and the four features that need a side
# view: forehead slope, nose profile, mouth protrusion and chin projection only tint the shading.
DRAWN_FEATURES: frozenset[str] = frozenset(
    """
    age build muscularity shoulder_width neck_thickness neck_length adams_apple face_length
    face_width face_fullness face_outline face_symmetry cheekbones cheeks dimples skin_tone
    skin_redness skin_texture skin_shine freckles acne moles smile_lines eye_wrinkles hair_length
    hair_shade hair_redness hair_greying hair_curl hair_density hair_volume hair_tidiness fringe
    hair_recession crown_baldness hairline ear_coverage forehead_height forehead_width
    forehead_lines brow_ridge brow_thickness brow_shade brow_arch brow_gap brow_height brow_length
    brow_tilt eye_size eye_opening eye_spacing eye_depth eye_shade eye_tilt upper_lids eye_bags
    dark_circles lashes nose_length nose_width bridge_width bridge_height nose_tip_shape
    nose_tip_direction nostrils nose_straightness mouth_width upper_lip lower_lip lip_bow
    mouth_corners nose_to_lip chin_length chin_shape chin_cleft double_chin jaw_width ear_size
    ear_protrusion ear_lobes moustache beard sideburns scars tattoos
    """.split()  # noqa: SIM905
)


def draw_portrait(face: Mapping[str, float], *, female: bool, seed: int) -> Image.Image:
    """Draw a 480 x 600 mugshot from a value between 1 and 5 for each catalogue key.

    The seed settles only what is not coded, such as the parting and the clothes.
    """
    person = Person(face, female=female, seed=seed)
    palette, haircut, canvas = Palette(person), Haircut(person), Canvas()

    hair.draw_hair_behind(canvas, haircut, palette)
    body.draw_neck(canvas, person, palette)
    marks.draw_neck_tattoos(canvas, person)
    body.draw_clothes(canvas, person)
    body.draw_double_chin(canvas, person, palette)
    if not haircut.covers_ears:
        draw_ears(canvas, person, palette)

    draw_head(canvas, person, palette)
    marks.draw_lines(canvas, person, palette)
    marks.draw_blemishes(canvas, person, palette)
    marks.draw_face_tattoos(canvas, person)
    draw_eyes(canvas, person, palette)
    draw_brows(canvas, person, palette)
    draw_nostrils(canvas, person, palette)
    facial_hair.draw_beard(canvas, person, palette)
    draw_mouth(canvas, person, palette)
    facial_hair.draw_moustache(canvas, person, palette)
    marks.draw_scars(canvas, person, palette)
    hair.draw_hair(canvas, haircut, palette)
    return canvas.image((480, 600))
