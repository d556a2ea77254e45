"""How a time is written in a table."""

from datetime import datetime

import pytest

from app.domain.tables.formatting import format_value
from app.table_files import csv_text


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("2025-03-09 01:02:03Z", "2025-03-09T01:02:03.000Z"),
        ("2025-12-31 23:59:59.999999Z", "2025-12-31T23:59:59.999Z"),
        ("2025-03-09 01:02:03.25+02:00", "2025-03-09T01:02:03.250+02:00"),
        ("2025-03-09 01:02:03", "2025-03-09T01:02:03.000"),
    ],
)
def test_a_time_is_written_to_the_millisecond(given, written):
    moment = datetime.fromisoformat(given)
    assert format_value(moment) == written
    assert csv_text(["at"], [[moment]]) == f"\ufeffat\r\n{written}\r\n"
