"""Writes a PDF's tables as CSV files. A table is two or more lines in a row whose words stand in separate groups."""

import argparse
import csv
import io
import itertools
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from files import read, write_new


class Box(NamedTuple):
    left: float
    right: float
    top: float
    height: float
    text: str


def words_by_page(path: Path) -> dict[int, list[Box]]:
    listing = subprocess.run(["pdftotext", "-tsv", path.resolve(), "-"], capture_output=True, text=True, check=True)
    pages: dict[int, list[Box]] = {}
    for row in csv.DictReader(io.StringIO(listing.stdout), delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["level"] == "5":
            left, width, top, height = (float(row[key]) for key in ("left", "width", "top", "height"))
            pages.setdefault(int(row["page_num"]), []).append(Box(left, left + width, top, height, row["text"]))
    return pages


def lines_of(words: list[Box]) -> list[list[Box]]:
    lines: list[list[Box]] = []
    for word in sorted(words, key=lambda box: box.top):
        if not lines or word.top - lines[-1][0].top > word.height / 2:
            lines.append([])
        lines[-1].append(word)
    return lines


def join_near(boxes: list[Box], gap: float) -> list[Box]:
    """Joins boxes that are less than `gap` line heights apart."""
    joined: list[Box] = []
    for box in sorted(boxes):
        if joined and box.left - joined[-1].right < gap * box.height:
            last = joined.pop()
            box = last._replace(right=max(last.right, box.right), text=f"{last.text} {box.text}")
        joined.append(box)
    return joined


def as_csv(rows: list[list[Box]]) -> bytes:
    columns = join_near([cell for row in rows for cell in row], 0)
    text = io.StringIO()
    csv.writer(text).writerows(
        [" ".join(cell.text for cell in row if column.left <= cell.left <= column.right) for column in columns]
        for row in rows
    )
    return text.getvalue().encode()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument("folder", type=Path)
arguments = parser.parse_args()

read(arguments.file)
found = 0
for page, words in words_by_page(arguments.file).items():
    runs = itertools.groupby((join_near(line, 0.6) for line in lines_of(words)), key=lambda cells: len(cells) > 1)
    tables = [rows for has_columns, run in runs if has_columns and len(rows := list(run)) > 1]
    for number, table in enumerate(tables, 1):
        out = arguments.folder / f"page{page}-table{number}.csv"
        write_new(out, as_csv(table))
        print(f"{out}: {len(table)} rows")
    found += len(tables)
if not found:
    sys.exit("No table was found. If the pages are scans, render them and read the pictures.")
