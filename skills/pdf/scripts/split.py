"""Writes each range of a PDF's pages, such as 3 or 4-9, to a file of its own."""

import argparse
import re
import sys
from pathlib import Path

from files import read, refuse_existing, save
from pages import Source
from pypdf import PdfWriter
from resources import prune_resources


def parse_range(text: str, count: int) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not 1 <= first <= last <= count:
        sys.exit(f"{text} is not a range of pages within 1-{count}.")
    return range(first - 1, last)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument("folder", type=Path)
parser.add_argument("ranges", nargs="*", help="default: each page")
arguments = parser.parse_args()

reader = read(arguments.file)
names = arguments.ranges or [str(page + 1) for page in range(len(reader.pages))]
parts = {arguments.folder / f"{arguments.file.stem}-{name}.pdf": parse_range(name, len(reader.pages)) for name in names}
for path in parts:
    refuse_existing(path)
prune_resources(reader)
source = Source(reader, str(arguments.file))
for path, pages in parts.items():
    writer = PdfWriter()
    source.copy(writer, pages)
    save(writer, path)
