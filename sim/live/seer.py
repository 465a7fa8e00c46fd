"""The settings and the life cycle that an overlay and a watcher have in common."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, TypeVar

import numpy as np
from panda3d import core

from gazecast.maps.errors import InputError, expect
from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.scenes.figure import Figure, poses
from gazecast.sim.live.looking import LiveMaps, Looking
from gazecast.sim.live.messages import Mind
from gazecast.sim.live.session import Terrain, checked_node, join
from gazecast.sim.search.observer import Eyes

Value = TypeVar("Value")


class Checked(Generic[Value]):
    """An attribute that refuses a bad value where it is set, and not in a later frame."""

    def __init__(self, check: Callable[[Any], Value]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Value:
        return self if instance is None else vars(instance)[self._name]  # type: ignore[return-value]

    def __set__(self, instance: object, value: Any) -> None:
        vars(instance)[self._name] = self._check(value)


def settings_of(kind: type[Value]) -> Callable[[Any], Value]:
    def check(value: Any) -> Value:
        expect(value := kind() if value is None else value, kind, f"{kind.__name__}(...)")
        return value

    return check


def _seed(value: Any) -> int:
    if not isinstance(value, int | np.integer) or value < 0:
        raise InputError(f"The seed is a whole number from 0 up, not {value!r}.")
    return int(value)


class Seer:
    figure = Checked(poses)
    weights = Checked(settings_of(GazeWeights))
    eyes = Checked(settings_of(Eyes))
    seed = Checked(_seed)

    def __init__(
        self,
        base: Any,
        level: core.NodePath,
        figure: Figure | Sequence[Figure] | None,
        weights: GazeWeights | None,
        eyes: Eyes | None,
        seed: int,
        terrain: Terrain | None,
        fixed_step: bool,
    ) -> None:
        self.figure, self.weights, self.eyes, self.seed, self.fixed_step = figure, weights, eyes, seed, fixed_step
        self._looking, self.is_closed = Looking(join(base, level, settings_of(Terrain)(terrain)), self), False
        self._targets: dict[int, core.NodePath] = {}

    @property
    def latest(self) -> LiveMaps | None:
        """The newest result; None until the level has been walked."""
        return self._looking.latest

    @property
    def failure(self) -> str | None:
        """Why the worker stopped, if it has. The event `gazecast-failure` brings the same text."""
        return self._looking.session.failure

    @property
    def level(self) -> core.NodePath:
        """Setting it, even to the same node, walks the level again for all who share it."""
        return self._looking.session.level

    @level.setter
    def level(self, node: core.NodePath) -> None:
        self._looking.session.set_level(node)

    def add_target(self, node: core.NodePath) -> None:
        """Someone who is searched for, and is seen by how their real model looks. Targets are no cover."""
        self._targets[checked_node(node, "target").get_key()] = core.NodePath(node)

    def remove_target(self, node: core.NodePath) -> None:
        """After `node.remove_node()`, which empties it, this lets go of every target that is in no scene."""
        if isinstance(node, core.NodePath) and node.is_empty():
            self._targets = {key: target for key, target in self._targets.items() if target.has_parent()}
        else:
            self._targets.pop(checked_node(node, "target").get_key(), None)

    def close(self) -> None:
        self._targets.clear()
        if not self.is_closed:
            self.is_closed = True
            self._looking.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _mind(self, **own: Any) -> Mind:
        return Mind(self.figure, self.weights, self.eyes, self.seed, **own)

    def _drawn_targets(self, scene: core.NodePath, camera: core.Camera) -> list[core.NodePath]:
        return [
            node
            for node in self._targets.values()
            if scene.is_ancestor_of(node) and not (node.is_hidden(camera.camera_mask) or node.get_bounds().is_empty())
        ]

    def _in_host_units(self, point: np.ndarray) -> core.LPoint3:
        return core.LPoint3(*(point / self._looking.session.terrain.scale))
