"""A table's rows as the files that Excel makes of them."""

import csv
import io

from openpyxl import Workbook


def as_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_bytes(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def _typed(text):
    """Excel stores what looks like a number as one."""
    try:
        return float(text)
    except ValueError:
        return text or None


SAVED_AS = {
    "CSV UTF-8": lambda rows: as_text(rows).encode("utf-8-sig"),
    "CSV": lambda rows: as_text(rows).encode("cp1252"),
    "CSV with semicolons": lambda rows: as_text(rows, ";").encode("cp1252"),
    "Unicode text": lambda rows: as_text(rows, "\t").encode("utf-16"),
    "UTF-16 with no mark": lambda rows: as_text(rows).encode("utf-16-be"),
    "workbook": lambda rows: as_bytes(
        workbook(Notes=[["See the next sheet"]], Table=[list(map(_typed, row)) for row in rows])
    ),
}
