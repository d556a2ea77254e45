"""What the builder calls the parts of a world, in its tables and wherever else it names them."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from simulated_apis.display import label
from simulated_apis.gateway import BUILT_IN

# The fields of the built-in worlds whose names would not do as headings.
_FIELD_HEADINGS = {
    "at": "When",
    "body": "Text",
    "booked": "Booked hotels",
    "booked_for": "Itinerary that has its hotels",
    "chosen": "Chosen itinerary",
    "dollar_value": "Exchange rates",
    "longest": "Most months",
    "most": "Largest amount",
    "offers": "Loans on offer",
    "percent": "Interest in %",
    "point": "Pickup point",
    "points": "Pickup points",
    "seats": "Free tables",
    "sent": "Sent messages",
}


def field_heading(name: str, field: FieldInfo, is_built_in: bool) -> str:
    return field.title or (is_built_in and _FIELD_HEADINGS.get(name)) or label(name)


@dataclass(frozen=True)
class WorldPart:
    """A part of a world, which knows what the parts inside it are called."""

    annotation: Any
    is_built_in: bool

    @classmethod
    def whole(cls, world: type[BaseModel]) -> Self:
        return cls(world, any(service.world is world for service in BUILT_IN))

    def heading(self, key: str) -> str:
        """A field has its column's heading. A key is the researcher's own, and stays as it is."""
        field = self._field(key)
        return field_heading(key, field, self.is_built_in) if field else key

    def inner(self, key: str = "") -> "WorldPart":
        """A field, or else any entry of a mapping or a list."""
        if field := self._field(key):
            return WorldPart(field.annotation, self.is_built_in)
        bare = _bare(self.annotation)
        entries = [one for one in get_args(bare) if one is not ...]
        return WorldPart(entries[-1] if entries else None, self.is_built_in)

    def place(self, keys: Sequence[str]) -> str:
        """Like “Messages, M1, Text”."""
        part: WorldPart = self
        headings = []
        for key in keys:
            headings.append(part.heading(key))
            part = part.inner(key)
        return ", ".join(headings)

    def _field(self, key: str) -> FieldInfo | None:
        bare = _bare(self.annotation)
        return bare.model_fields.get(key) if isinstance(bare, type) and issubclass(bare, BaseModel) else None


def _bare(annotation: Any) -> Any:
    """A type without its marks, and without `| None`."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return _bare(get_args(annotation)[0])
    return annotation
