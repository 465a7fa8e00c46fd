"""`gazecast info`."""

import json
from typing import Annotated

from typer import Option

import gazecast
from gazecast.commands.console import tell
from gazecast.commands.level_options import LevelFile, LevelOptions


def info(
    level_file: LevelFile,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    names: Annotated[bool, Option("--names", help="List the nodes and materials too.")] = False,
    *,
    reading: LevelOptions,
) -> None:
    """Describe a level: its size, its bounds and its textures."""
    from gazecast.scenes.plausibility import doubts

    level = gazecast.load_level(level_file, **reading.given)
    low, high = (level.bounds.round(4) + 0.0).tolist()
    lists = {"missing_textures": list(level.missing_textures)}
    if names:
        lists |= {"nodes": sorted(level.nodes), "materials": sorted({material.name for material in level.materials})}
    tell(doubts(level))
    if as_json:
        facts = {"triangles": len(level.triangles), "area_m2": level.area, "bounds": [low, high]}
        print(json.dumps({**facts, "textures": len(level.textures), **lists}, indent=2))
        return
    print(f"{level.name}: {len(level.triangles):,} triangles, {level.area:,.1f} m2, {len(level.textures)} textures")
    for axis, start, end in zip("xyz", low, high, strict=True):
        print(f"  {axis} from {start:.2f} to {end:.2f} m")
    for title, items in lists.items():
        if any(items):
            print(f"{title.replace('_', ' ').capitalize()}:", *filter(None, items), sep="\n  ")
