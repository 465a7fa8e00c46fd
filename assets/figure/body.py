"""The figure's shape and clothes at rest, as closed shells stretched over rings."""

from typing import NamedTuple

Colour = tuple[int, int, int]

JACKET = (96, 104, 68)
TRIM = (78, 86, 56)
TROUSERS = (146, 132, 98)
POUCH = (126, 113, 82)
BELT = (58, 46, 36)
BUCKLE = (150, 142, 118)
BOOT = (70, 54, 42)
SOLE = (40, 35, 31)
SKIN = (204, 158, 126)
LIPS = (168, 112, 94)
HAIR = (66, 48, 36)
EYE = (48, 38, 34)


class Ring(NamedTuple):
    """A cross-section: its bone, its centre, its two radii, and the colour from here to the next ring."""

    bone: str
    centre: tuple[float, float, float]
    radii: tuple[float, float]
    colour: Colour
    at_joint: bool = False


class Shell(NamedTuple):
    """A tube through rings, closed at both ends.

    Attributes:
        paired: it is on the left side and has a mirror image on the right.
        lengthwise: the rings are upright and run from front to back, instead of level and running upwards.
        patches: faces of another colour, as (ring, faces, colour). Faces count from the front round either side.
    """

    sides: int
    rings: list[Ring]
    paired: bool = False
    lengthwise: bool = False
    patches: tuple[tuple[int, tuple[int, ...], Colour], ...] = ()


def _stud(bone: str, tip: tuple[float, float, float], radii: tuple[float, float], colour: Colour) -> list[Ring]:
    """A small feature on the front of the body, whose base is buried 2 cm behind its tip."""
    x, y, z = tip
    return [Ring(bone, tip, radii, colour), Ring(bone, (x, y + 0.02, z), (radii[0] * 1.1, radii[1] * 1.1), colour)]


_TRUNK = [
    Ring("pelvis", (0, 0.008, 0.835), (0.1, 0.07), TROUSERS),
    Ring("pelvis", (0, 0.01, 0.93), (0.164, 0.122), TROUSERS),
    Ring("pelvis", (0, 0.004, 1.01), (0.151, 0.114), BELT),
    Ring("pelvis", (0, 0.002, 1.055), (0.147, 0.112), JACKET),
    Ring("chest", (0, 0, 1.11), (0.158, 0.124), JACKET, at_joint=True),
    Ring("chest", (0, -0.004, 1.33), (0.171, 0.136), JACKET),
    Ring("chest", (0, 0.01, 1.455), (0.18, 0.1), JACKET),
    Ring("chest", (0, 0.014, 1.515), (0.08, 0.072), TRIM),
    Ring("chest", (0, 0.014, 1.545), (0.074, 0.07), TRIM),
]
_HEAD = [
    Ring("head", (0, 0.012, 1.5), (0.052, 0.054), SKIN, at_joint=True),
    Ring("head", (0, 0.008, 1.575), (0.051, 0.055), SKIN),
    Ring("head", (0, -0.018, 1.578), (0.054, 0.079), SKIN),
    Ring("head", (0, -0.009, 1.635), (0.074, 0.096), SKIN),
    Ring("head", (0, -0.003, 1.685), (0.08, 0.101), SKIN),
    Ring("head", (0, -0.003, 1.725), (0.085, 0.107), TRIM),
    Ring("head", (0, -0.005, 1.778), (0.082, 0.102), JACKET),
    Ring("head", (0, -0.005, 1.8), (0.05, 0.066), JACKET),
]
_ARM = [
    Ring("hand", (0.208, 0.004, 0.735), (0.01, 0.028), SKIN),
    Ring("hand", (0.219, 0.004, 0.815), (0.019, 0.047), SKIN),
    Ring("hand", (0.215, 0.01, 0.885), (0.019, 0.029), TRIM, at_joint=True),
    Ring("forearm", (0.215, 0.01, 0.892), (0.034, 0.043), JACKET),
    Ring("forearm", (0.202, 0.017, 1.06), (0.044, 0.055), JACKET),
    Ring("forearm", (0.197, 0.02, 1.14), (0.044, 0.06), JACKET, at_joint=True),
    Ring("arm", (0.192, 0.016, 1.24), (0.048, 0.062), JACKET),
    Ring("arm", (0.173, 0.01, 1.41), (0.054, 0.07), JACKET),
    Ring("arm", (0.145, 0.01, 1.468), (0.035, 0.048), JACKET),
]
_LEG = [
    Ring("foot", (0.095, 0.02, 0.085), (0.043, 0.055), BOOT, at_joint=True),
    Ring("shin", (0.094, 0.018, 0.2), (0.045, 0.055), TROUSERS),
    Ring("shin", (0.094, 0.018, 0.215), (0.058, 0.069), TROUSERS),
    Ring("shin", (0.092, 0.01, 0.4), (0.064, 0.077), TROUSERS),
    Ring("shin", (0.09, -0.005, 0.51), (0.063, 0.08), TROUSERS, at_joint=True),
    Ring("thigh", (0.088, -0.004, 0.62), (0.073, 0.086), TROUSERS),
    Ring("thigh", (0.084, 0, 0.82), (0.086, 0.105), TROUSERS),
    Ring("thigh", (0.076, 0.004, 0.95), (0.08, 0.1), TROUSERS, at_joint=True),
]
_BOOT = [
    Ring("foot", (0.095, -0.195, 0.026), (0.034, 0.024), BOOT),
    Ring("foot", (0.095, -0.125, 0.036), (0.058, 0.0415), BOOT),
    Ring("foot", (0.095, -0.02, 0.06), (0.054, 0.069), BOOT),
    Ring("foot", (0.095, 0.085, 0.05), (0.045, 0.0577), BOOT),
]
_THUMB = [
    Ring("hand", (0.204, -0.052, 0.795), (0.009, 0.01), SKIN),
    Ring("hand", (0.211, -0.014, 0.862), (0.015, 0.018), SKIN),
]
_NOSE = [Ring("head", (0, -0.1, 1.645), (0.018, 0.022), SKIN), Ring("head", (0, -0.096, 1.7), (0.007, 0.007), SKIN)]
_CAP_PEAK = [
    Ring("head", (0, -0.172, 1.72), (0.062, 0.004), TRIM),
    Ring("head", (0, -0.06, 1.737), (0.1, 0.014), TRIM),
]
_THIGH_POCKET = [
    Ring("thigh", (0.148, -0.004, 0.62), (0.025, 0.066), POUCH),
    Ring("thigh", (0.159, -0.002, 0.77), (0.025, 0.072), POUCH),
]

SHELLS = [
    Shell(10, _TRUNK, patches=((2, (0,), BUCKLE),)),
    Shell(10, _HEAD, patches=((3, (4, 5), HAIR), (4, (2, 3, 4, 5), HAIR))),
    Shell(6, _ARM, paired=True),
    Shell(8, _LEG, paired=True),
    Shell(6, _BOOT, paired=True, lengthwise=True, patches=tuple((ring, (0,), SOLE) for ring in range(3))),
    Shell(3, _THUMB, paired=True),
    Shell(4, _THIGH_POCKET, paired=True),
    Shell(4, _stud("chest", (0.07, -0.135, 1.31), (0.05, 0.07), TRIM), paired=True, lengthwise=True),
    Shell(4, _NOSE),
    Shell(4, _CAP_PEAK, lengthwise=True),
    Shell(4, _stud("head", (0.032, -0.1, 1.688), (0.016, 0.008), EYE), paired=True, lengthwise=True),
    Shell(4, _stud("head", (0, -0.099, 1.618), (0.028, 0.005), LIPS), lengthwise=True),
]
