"""A study's accent colour, and the shades of it that keep text readable."""

import re
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

# What WCAG 2 asks of text at level AA.
LEAST_CONTRAST = 4.5
_WHITE, _BLACK = "#ffffff", "#000000"
# The darkest plain background that text in the accent stands on.
_GROUND = "#f5f6f9"


def read_colour(text: str) -> str:
    """A colour as `#rrggbb`. It may be written with three digits, or without the `#`."""
    digits = text.strip().removeprefix("#").lower()
    if not re.fullmatch(r"[0-9a-f]{3}|[0-9a-f]{6}", digits):
        raise ValueError('write a colour as six hexadecimal digits, like "#00695c"')
    if len(digits) == 3:
        digits = "".join(digit * 2 for digit in digits)
    return f"#{digits}"


Colour = Annotated[str, AfterValidator(read_colour)]


class Shades(NamedTuple):
    """`accent` is for buttons and links, `dark` for those under the pointer, and `soft` for backgrounds."""

    accent: str
    dark: str
    soft: str


def shades_of(colour: str) -> Shades:
    """The shades of a colour. It is darkened as far as text on it, and text in it, need."""
    soft = _mixed(colour, _WHITE, 0.92)
    accent, darkened_by = colour, 0.0
    while min(contrast(accent, soft), contrast(accent, _GROUND)) < LEAST_CONTRAST:
        darkened_by += 0.01
        accent = _mixed(colour, _BLACK, darkened_by)
    return Shades(accent, _mixed(accent, _BLACK, 0.25), soft)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (_linear(channel / 255) for channel in bytes.fromhex(colour[1:]))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _linear(channel: float) -> float:
    if channel <= 0.04045:
        return channel / 12.92
    return float(((channel + 0.055) / 1.055) ** 2.4)


def _mixed(colour: str, other: str, share_of_other: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (theirs - own) * share_of_other) for own, theirs in pairs).hex()
