"""The writer of CSV files gives just what the standard library's would."""

import csv
import io
from datetime import UTC
from decimal import Decimal

from hypothesis import example, given, settings
from hypothesis import strategies as st

from app.domain.tables.formatting import FormattedNumber, format_value
from app.table_files import csv_text

VALUES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.text(alphabet="a1 ,\"'=-\r\n\té"),
    st.datetimes(timezones=st.just(UTC)),
)


@settings(max_examples=50)
@given(st.lists(st.lists(VALUES, min_size=1, max_size=4), min_size=1, max_size=4))
@example([[None], [""], [1, True, Decimal("1.00"), 0, -0.0, 0.0], ["-1e-07", FormattedNumber("-1e-07")]])
@example([[f'"{number}",' * (number % 3 * 400) for number in range(1200)]] * 2)
def test_rows_are_written_as_by_the_standard_library(rows):
    expected = io.StringIO()
    csv.writer(expected).writerows(map(format_value, row) for row in rows)
    assert csv_text(rows[0], rows[1:]) == "\ufeff" + expected.getvalue()
