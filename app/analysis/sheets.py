"""The former home of `app.analysis.reading.sheets`."""

from app.analysis.reading.sheets import find_sheet

__all__ = ["find_sheet"]
