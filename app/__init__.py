"""Predicts where a person will look when searching a 3D level for someone.

>>> import gazecast
>>> level = gazecast.load_level("town.glb")
>>> result = gazecast.map_view(level, gazecast.View(eye=(0, 0, 1.7), look_at=(0, 10, 1.7)))
>>> result.save("out")
"""

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
