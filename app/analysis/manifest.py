"""The former home of `app.analysis.reading.manifest`."""

from app.analysis.reading.manifest import require_whole

__all__ = ["require_whole"]
