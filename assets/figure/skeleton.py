"""The figure's bones, and how each posture turns them."""

from typing import Literal, NamedTuple, get_args

import numpy as np

Posture = Literal["standing", "kneeling", "crouching", "prone"]
POSTURES: tuple[Posture, ...] = get_args(Posture)

# Each bone's parent and joint, at rest. Limbs are given for the left side (+X) and mirrored for the right.
_BONES: dict[str, tuple[str, tuple[float, float, float]]] = {
    "pelvis": ("pelvis", (0.0, 0.0, 0.94)),
    "chest": ("pelvis", (0.0, 0.0, 1.12)),
    "head": ("chest", (0.0, 0.01, 1.53)),
    "arm": ("chest", (0.165, 0.01, 1.42)),
    "forearm": ("arm", (0.197, 0.02, 1.14)),
    "hand": ("forearm", (0.215, 0.01, 0.895)),
    "thigh": ("pelvis", (0.078, 0.0, 0.93)),
    "shin": ("thigh", (0.09, -0.005, 0.51)),
    "foot": ("shin", (0.095, 0.02, 0.09)),
}

Angles = dict[str, tuple[float, float]]
"""Pitch and yaw of each bone against the world, in degrees. A bone that is not named turns with its parent.

Pitch leans a trunk forwards and swings a hanging limb backwards. Yaw turns a limb's front outwards.
"""


class Pose(NamedTuple):
    trunk: Angles
    left: Angles
    right: Angles


_POSES: dict[Posture, Pose] = {
    "standing": Pose(
        trunk={},
        left={"arm": (-2, 0), "forearm": (-12, -10), "thigh": (-2, 8), "shin": (0, 8), "foot": (0, 9)},
        right={"arm": (-3, 0), "forearm": (-8, -10), "thigh": (1, 5), "shin": (4, 5), "foot": (0, 9)},
    ),
    "kneeling": Pose(
        trunk={"pelvis": (6, 0), "chest": (17, 0), "head": (0, 0)},
        left={"arm": (-22, 5), "forearm": (-66, -22), "thigh": (-92, 12), "shin": (10, 12), "foot": (0, 12)},
        right={"arm": (8, 0), "forearm": (-32, -20), "thigh": (-8, 4), "shin": (109, 4), "foot": (98, 4)},
    ),
    "crouching": Pose(
        trunk={"pelvis": (24, 0), "chest": (42, 0), "head": (4, 0)},
        left={"arm": (-4, 20), "forearm": (-76, -22), "thigh": (-100, 17), "shin": (31, 17), "foot": (0, 17)},
        right={"arm": (0, 20), "forearm": (-62, -15), "thigh": (-87, 20), "shin": (57, 20), "foot": (22, 20)},
    ),
    "prone": Pose(
        trunk={"pelvis": (85, 0), "chest": (63, 0), "head": (20, 0)},
        left={"arm": (-40, 18), "forearm": (-92, -28), "thigh": (84, 13), "shin": (93, 6), "foot": (148, 12)},
        right={"arm": (-40, 18), "forearm": (-92, -18), "thigh": (84, 5), "shin": (93, 5), "foot": (148, 10)},
    ),
}


class Skeleton:
    """The trunk and the limbs of one side (+1 left, -1 right) in a posture."""

    def __init__(self, posture: Posture, side: int) -> None:
        pose = _POSES[posture]
        angles = pose.trunk | (pose.left if side > 0 else pose.right)
        self._mirror = np.array([side, 1, 1])
        self._rotations = {"pelvis": np.eye(3)}
        self._joints = {"pelvis": np.array(_BONES["pelvis"][1])}
        for bone, (parent, joint) in _BONES.items():
            self._joints[bone] = self._follow(parent, np.array(joint))
            self._rotations[bone] = _rotation(*angles[bone]) if bone in angles else self._rotations[parent]

    def move(self, bone: str, points: np.ndarray, *, at_joint: bool = False) -> np.ndarray:
        """Takes points of the left side from rest into the posture. Those at a joint turn half as far as the bone."""
        if not at_joint:
            return self._follow(bone, points) * self._mirror
        parent, joint = _BONES[bone]
        # The rotation nearest to the two bones' mean. The mean itself would pinch a bent knee.
        left, _, right = np.linalg.svd(self._rotations[bone] + self._rotations[parent])
        return (self._joints[bone] + (points - joint) @ (left @ right).T) * self._mirror

    def _follow(self, bone: str, points: np.ndarray) -> np.ndarray:
        return self._joints[bone] + (points - _BONES[bone][1]) @ self._rotations[bone].T


def _rotation(pitch: float, yaw: float) -> np.ndarray:
    (cos_p, cos_y), (sin_p, sin_y) = np.cos(np.radians([pitch, yaw])), np.sin(np.radians([pitch, yaw]))
    about_x = np.array([[1, 0, 0], [0, cos_p, -sin_p], [0, sin_p, cos_p]])
    about_z = np.array([[cos_y, -sin_y, 0], [sin_y, cos_y, 0], [0, 0, 1]])
    return about_z @ about_x
