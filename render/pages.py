"""What all report pages share. Each is one offline file."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gazecast.scenes.waypoints import spelt


def page(template: str, **values: Any) -> str:
    pages = Environment(loader=PackageLoader("gazecast.assets", "report"), autoescape=True, undefined=StrictUndefined)
    pages.filters["spelt"] = spelt
    return pages.get_template(template).render(**values)


def uri(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
