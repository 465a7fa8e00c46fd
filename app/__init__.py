"""Predicts where a person will look when searching a 3D level for someone.

>>> import gazecast
>>> result = gazecast.map_view(gazecast.demo_level(), gazecast.DEMO_VIEW)
>>> result.save("out").name
'report.html'
"""

import lazy_loader

__version__ = "0.2.0"

# The public names are listed in __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
