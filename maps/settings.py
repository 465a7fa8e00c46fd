"""The base of every group of settings: immutable, checked when made, and refused in the user's own words."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from gazecast.maps.errors import InputError


class Settings(BaseModel):
    """A field's `title` is its command-line option, which error messages name."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(
                "\n".join({fault["loc"][:1]: self._explain(fault) for fault in error.errors()}.values())
            ) from None

    @classmethod
    def _explain(cls, fault: Any) -> str:
        if fault["type"] == "value_error":
            return str(fault["ctx"]["error"])
        name = str(fault["loc"][0])
        if name not in cls.model_fields:
            return f"There is no setting {name!r} in {cls.__name__}. It has: {', '.join(cls.model_fields)}."
        option = cls.model_fields[name].title
        label = f"{option} ({name}=)" if option else f"{cls.__name__}.{name}"
        if fault["type"] == "missing":
            return f"{label} is missing a value."
        return f"{label} {fault['msg'].removeprefix('Input ')}, not {fault['input']!r}."
