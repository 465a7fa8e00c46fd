"""The diffuse colour and transparency of COLLADA materials."""

from xml.etree.ElementTree import Element

import numpy as np

from gazecast.assets.parts import PLAIN, Wrap
from gazecast.scenes.readers.collada_document import Document, numbers
from gazecast.scenes.readers.surfaces import Picture, Surface, rgba

WRAPS: dict[str, Wrap] = {"CLAMP": "clamp", "BORDER": "clamp", "MIRROR": "mirror"}
LUMINANCE = (0.212671, 0.715160, 0.072169)


def read_material(document: Document, material: Element) -> tuple[Surface, str]:
    """The surface, and the name by which its texture asks for a set of UVs."""
    name = material.get("name") or material.get("id", "")
    link = material.find("instance_effect")
    effect = document.find("effect", None if link is None else link.get("url"))
    if effect is None:
        return Surface(name, PLAIN.colour), ""
    channels = [each for tag in ("diffuse", "emission") for each in effect.iterfind(f"profile_COMMON//{tag}")]
    colours = [_value(effect, channel, "color") for channel in channels]
    uses = [channel.find("texture") for channel in channels]
    # Unlit materials have an emission and no diffuse colour, or a black one.
    shown = next((i for i in range(len(channels)) if uses[i] is not None or colours[i][:3].any()), None)
    use = None if shown is None else uses[shown]
    if use is not None:
        colour = np.ones(3)
    elif shown is None:
        colour = np.zeros(3) if colours and len(colours[0]) else np.array(PLAIN.colour)
    else:
        colour = colours[shown]
    picture, wrap = _picture(document, effect, use)
    mask, _ = _picture(document, effect, effect.find("profile_COMMON//transparent/texture"))
    surface = Surface(name, rgba(colour, 1 if mask else _opacity(effect)), wrap=wrap, picture=picture, mask=mask)
    return surface, "" if use is None else use.get("texcoord", "")


def _parameter(effect: Element, sid: str | None) -> Element:
    return next((each for each in effect.iter("newparam") if each.get("sid") == sid), Element("absent"))


def _value(effect: Element, holder: Element | None, tag: str) -> np.ndarray:
    """The numbers in a `color` or `float`, or in the parameter that stands for it; empty if there are none."""
    if holder is None:
        return np.empty(0)
    if (reference := holder.find("param")) is not None:
        return numbers(next((each for each in _parameter(effect, reference.get("ref")) if "float" in each.tag), None))
    return numbers(holder.find(tag))


def _opacity(effect: Element) -> float:
    transparent = effect.find("profile_COMMON//transparent")
    if transparent is None:
        return 1.0
    colour = [*_value(effect, transparent, "color"), 1, 1, 1, 1][:4]
    factor = [*_value(effect, effect.find("profile_COMMON//transparency"), "float"), 1][0]
    mode = transparent.get("opaque", "A_ONE")
    amount = factor * (float(np.dot(colour[:3], LUMINANCE)) if mode.startswith("RGB") else colour[3])
    opacity = 1 - amount if mode.endswith("ZERO") else amount
    # Many exporters have the scale upside down, and write their opaque materials as wholly invisible.
    return 1.0 if opacity < 1e-3 else opacity


def _picture(document: Document, effect: Element, use: Element | None) -> tuple[Picture | None, tuple[Wrap, Wrap]]:
    """Follows a texture through its sampler and surface, either of which an exporter may skip, to its image."""
    if use is None:
        return None, ("repeat", "repeat")
    name = use.get("texture", "")
    sampler = _parameter(effect, name)
    along, across = (WRAPS.get(sampler.findtext(f"*/wrap_{axis}", "").strip(), "repeat") for axis in "st")
    if (link := sampler.find("*/instance_image")) is not None:
        name = link.get("url", "")
    name = sampler.findtext("*/source", name).strip()
    name = _parameter(effect, name).findtext("surface/init_from", name)
    image = document.find("image", name)
    if image is not None:
        if embedded := image.findtext("data") or image.findtext("init_from/hex"):
            return Picture(name, content=bytes.fromhex("".join(embedded.split()))), (along, across)
        name = image.findtext("init_from/ref") or image.findtext("init_from") or name
    return Picture(name.strip(), document.path), (along, across)
