"""Joins PDF files in order, with a bookmark for each."""

import argparse
from pathlib import Path

from files import read, save
from pypdf import PdfWriter

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("out", type=Path)
parser.add_argument("files", type=Path, nargs="+")
arguments = parser.parse_args()

writer = PdfWriter()
for path in arguments.files:
    writer.append(read(path), outline_item=path.stem)
save(writer, arguments.out)
