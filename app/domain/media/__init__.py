"""A study's pictures, audio and video, and its look."""

from app.domain.media.colours import Colour
from app.domain.media.names import Media, MediaName

__all__ = ["Colour", "Media", "MediaName"]
