"""Reads a host program's camera, nodes and lights, in gazecast's terms. It changes nothing."""

import math
from typing import Any

import numpy as np
from panda3d import core

from gazecast.scenes.lighting import Lighting

GAMMA = 2.2
LAMP_PROBE = 10.0
"""Metres before the eye. Lamps light the figure everywhere as they would light it there."""
PBR_INPUT = "global_shadow_bias"


def matrices(place: core.TransformState, lens: core.Lens, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """A `Frame`'s view and projection, in metres. `place` is the camera's, and `scale` the metres in a unit."""
    to_opengl = _array(core.Mat4.convert_mat(lens.coordinate_system, core.CS_yup_right))
    to_lens = to_opengl @ np.linalg.inv(_array(lens.get_view_mat())) @ np.linalg.inv(_array(place.get_mat()))
    projection = _array(lens.get_projection_mat()) @ _array(lens.get_view_mat()) @ np.linalg.inv(to_opengl)
    # A camera under a scaled node measures in units of its own.
    own_unit = scale / np.linalg.norm(to_lens[2, :3])
    view = np.diag([own_unit] * 3 + [1]) @ to_lens @ np.diag([1 / scale] * 3 + [1])
    projection[:, 3] *= own_unit
    view[3], projection[3] = (0, 0, 0, 1), (0, 0, -1, 0)
    return view, projection


def sphere_of(node: core.NodePath) -> np.ndarray:
    """x, y, z and the radius in the world. Panda3D keeps a node's bounds in its parent's frame."""
    bounds = node.get_bounds()
    if bounds.is_infinite():
        return np.array([*node.get_net_transform().pos, 1.0])
    if node.has_parent():
        bounds.xform(node.get_parent().get_net_transform().get_mat())
    low, high = np.array(bounds.get_min()), np.array(bounds.get_max())
    return np.append((low + high) / 2, (high - low).max() / 2)


def draws_linear_light(window: Any, scene: core.NodePath) -> bool:
    """Whether its shaders leave the encoding for display to a later step, as simplepbr's do."""
    shading = scene.get_attrib(core.ShaderAttrib)
    has_pbr = shading is not None and shading.get_shader_input(PBR_INPUT).get_value_type() != core.ShaderInput.M_invalid
    return bool(has_pbr or window.get_fb_properties().srgb_color)


def lighting_of(level: core.NodePath, view: np.ndarray, scale: float, is_linear: bool) -> Lighting:
    """One ambient light and one sun that stand for the lights, the colour scale and the fog on a node."""
    state, probe = level.get_net_state(), np.linalg.inv(view)[:3] @ (0, 0, -LAMP_PROBE, 1) / scale
    lights = state.get_attrib(core.LightAttrib)
    ambient, sun, to_sun = np.zeros(3), np.zeros(3), np.array([0, 0, 1e-9])
    if lights is None or not lights.has_any_on_light():
        ambient += 1
    for light in lights.on_lights if lights else ():
        colour = np.maximum(np.array(light.node().color)[:3], 0)
        if isinstance(light.node(), core.AmbientLight):
            ambient += colour
        else:
            direction, share = _seen_from(probe, light)
            sun, to_sun = sun + share * colour, to_sun + share * colour.mean() * direction
    if tint := state.get_attrib(core.ColorScaleAttrib):
        ambient, sun = (np.maximum(np.array(tint.get_scale())[:3], 0) * each for each in (ambient, sun))
    if is_linear:
        ambient, sun = ambient ** (1 / GAMMA), (ambient + sun) ** (1 / GAMMA) - ambient ** (1 / GAMMA)
    return Lighting(
        ambient=tuple(ambient.clip(0, 10)),
        sun=tuple(sun.clip(0, 10)),
        sun_azimuth=math.degrees(math.atan2(to_sun[0], to_sun[1])),
        sun_elevation=math.degrees(math.atan2(to_sun[2], math.hypot(to_sun[0], to_sun[1]))),
        **_fog(state.get_attrib(core.FogAttrib), scale),
    )


def _seen_from(probe: np.ndarray, light: core.NodePath) -> tuple[np.ndarray, float]:
    """The unit vector to a light, and the share of its colour that arrives."""
    node, to_world = light.node(), light.get_net_transform().get_mat()
    if isinstance(node, core.DirectionalLight):
        return -np.array(to_world.xform_vec(node.direction).normalized()), 1.0
    towards = np.array(to_world.get_row3(3)) - probe
    distance = max(float(np.linalg.norm(towards)), 1e-9)
    share = 1 / max(np.dot(getattr(node, "attenuation", (1, 0, 0)), (1, distance, distance**2)), 1e-3)
    if isinstance(node, core.Spotlight):
        aim = np.array(to_world.xform_vec(node.get_lens().get_view_vector()).normalized())
        share *= np.dot(aim, -towards / distance) >= math.cos(math.radians(node.get_lens().get_hfov() / 2))
    return towards / distance, float(share)


def _fog(attribute: core.FogAttrib | None, scale: float) -> dict[str, Any]:
    """The fog of Koschmieder's law that halves contrast at the same distance."""
    if attribute is None or attribute.is_off():
        return {}
    fog = attribute.fog
    if fog.mode == core.Fog.M_linear:
        half = (fog.linear_onset_point.length() + fog.linear_opaque_point.length()) / 2
    else:
        half = math.log(2) ** (1 if fog.mode == core.Fog.M_exponential else 0.5) / max(fog.exp_density, 1e-12)
    horizon = tuple(np.rint(255 * np.array(fog.color)[:3].clip(0, 1)).astype(int).tolist())
    return {"visibility": max(half * scale * math.log2(50), 1e-3), "horizon": horizon}


def _array(matrix: core.Mat4) -> np.ndarray:
    """For column vectors."""
    return np.array(matrix, np.float64).T
