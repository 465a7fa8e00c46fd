"""The base colour of glTF materials."""

import numpy as np

from gazecast.assets.parts import CUTOFF, Wrap
from gazecast.scenes.readers.gltf_document import Document, Json, extension
from gazecast.scenes.readers.surfaces import OPAQUE, Picture, Surface, displayed, rgba

WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
PICTURE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif", "MSFT_texture_dds", "KHR_texture_basisu")


def read_material(document: Document, index: int) -> tuple[Surface, str]:
    """The surface, and the name of the attribute that holds its UVs."""
    material = document.item("materials", index)
    factor, use = _base_colour(material)
    cutoff = {"MASK": material.get("alphaCutoff", CUTOFF), "BLEND": CUTOFF}.get(material.get("alphaMode", ""), OPAQUE)
    texture = document.item("textures", use["index"]) if use else {}
    sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
    transform = extension(use, "KHR_texture_transform")
    surface = Surface(
        str(material.get("name") or ""),
        rgba(displayed(np.array(factor[:3], float)), [*factor, 1][3]),
        wrap=(WRAPS.get(sampler.get("wrapS", 0), "repeat"), WRAPS.get(sampler.get("wrapT", 0), "repeat")),
        picture=_picture(document, texture),
        cutoff=float(cutoff),
        uv_matrix=_uv_matrix(transform),
    )
    return surface, f"TEXCOORD_{transform.get('texCoord', use.get('texCoord', 0))}"


def _base_colour(material: Json) -> tuple[list[float], Json]:
    if glossy := extension(material, "KHR_materials_pbrSpecularGlossiness"):
        factor, use = glossy.get("diffuseFactor", [1, 1, 1, 1]), glossy.get("diffuseTexture", {})
    else:
        metallic = material.get("pbrMetallicRoughness", {})
        factor, use = metallic.get("baseColorFactor", [1, 1, 1, 1]), metallic.get("baseColorTexture", {})
    if not any(factor[:3]) and any(material.get("emissiveFactor", [])):  # How baked and unlit levels are often saved.
        return [*material["emissiveFactor"], *factor[3:]], material.get("emissiveTexture", {})
    return factor, use


def _picture(document: Document, texture: Json) -> Picture | None:
    holders = [texture, *(extension(texture, name) for name in PICTURE_EXTENSIONS)]
    index = next((holder["source"] for holder in holders if "source" in holder), None)
    return None if index is None else document.picture(index)


def _uv_matrix(transform: Json) -> np.ndarray:
    angle = transform.get("rotation", 0)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    from_top = np.column_stack([turn * transform.get("scale", [1, 1]), transform.get("offset", [0, 0])])
    return np.array([from_top[0], [0, 0, 1] - from_top[1]])
