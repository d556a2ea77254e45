"""The one reader and the one writer of table files."""

from app.table_files.reading import open_text, read_table, stream_rows
from app.table_files.writing import csv_file, csv_text, write_csv

__all__ = ["csv_file", "csv_text", "open_text", "read_table", "stream_rows", "write_csv"]
