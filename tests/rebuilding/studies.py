"""The studies that are rebuilt, by what the table of clicks calls them."""

from tests.rebuilding import two_conditions

STUDIES = {
    "Two conditions": two_conditions,
}
