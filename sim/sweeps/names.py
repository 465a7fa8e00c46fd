"""A view's name is its folder's, so it has to be safe on every system that the results may be copied to."""

import re
from collections.abc import Iterable

from gazecast.maps.errors import InputError
from gazecast.scenes.catalogue import bare_name, spelling

MOST_BYTES = 200
FORBIDDEN = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. ]|[. ]\Z|^\Z|^(con|prn|aux|nul|com\d|lpt\d)(\.|\Z)|\.(csv|html|json)\Z',
    re.IGNORECASE,
)


def check_names(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if FORBIDDEN.search(name) or bare_name(name) != name or len(name.encode()) > MOST_BYTES:
            raise InputError(
                f"The view name {name!r:.250} cannot be a folder's. Use up to {MOST_BYTES} letters, digits, "
                "hyphens and the like, with no slash, no dot at either end and no file's extension."
            )
        if (key := spelling(name)) in seen:
            raise InputError(
                f"The views {seen[key]!r} and {name!r} would share one folder. "
                "Give each view, path, route and sample a name of its own, and list each condition once."
            )
        seen[key] = name
