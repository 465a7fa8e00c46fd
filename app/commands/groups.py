"""Lets several commands take the same options, as one parameter whose type is a dataclass of them."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer needs it, with a parameter for each field of each group."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in parameters.items() if dataclasses.is_dataclass(each.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command, assigned=("__name__", "__doc__"))
    def flat(**values: Any) -> None:
        made = {name: group(**{field: values.pop(field) for field in fields[name]}) for name, group in groups.items()}
        command(**values, **made)

    spread = [one for name, each in parameters.items() for one in (fields[name].values() if name in groups else [each])]
    flat.__signature__ = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in spread])  # type: ignore[attr-defined]
    flat.__annotations__ = {one.name: one.annotation for one in spread}
    return flat
