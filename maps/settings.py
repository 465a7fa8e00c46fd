"""The base of every group of settings: immutable, checked when made, and refused in the user's own words."""

from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from gazecast.maps.errors import InputError


class Settings(BaseModel):
    """A field's `title` is its command-line option, which error messages name."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            # A misspelt name is also why something is missing.
            found = [fault for fault in error.errors() if fault["type"] == "extra_forbidden"] or error.errors()
            faults = {fault["loc"][:1]: self._explain(fault) for fault in reversed(found)}
            raise InputError("\n".join(reversed(faults.values()))) from None

    @classmethod
    def _explain(cls, fault: Any) -> str:
        options = {field.alias or name: field.title for name, field in cls.model_fields.items()}
        if fault["type"] == "value_error":
            # A setting that holds others says which of them is meant.
            within = [f"number {step + 1}" if isinstance(step, int) else step for step in fault["loc"]]
            has_option = within and options.get(within[0])
            return f"{', '.join(within)}: " * bool(within and not has_option) + str(fault["ctx"]["error"])
        name = str(fault["loc"][0])
        if name not in options:
            return _unknown(name, list(options))
        option = options[name]
        label = f"{option} ({name}=)" if option else name
        if fault["type"] == "missing":
            return f"{label} is missing a value."
        return f"{label} {fault['msg'].removeprefix('Input ')}, not {fault['input']!r:.200}."


def _unknown(name: str, names: list[str]) -> str:
    nearest = get_close_matches(name, names, 1, cutoff=0)[0]
    return f"There is no setting {name!r}. The nearest is {nearest!r}, of: {', '.join(names)}."
