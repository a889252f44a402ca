"""Joins PDF files in order, with a bookmark for each."""

import argparse
from pathlib import Path

from files import read, refuse_existing, save
from pages import Source
from pypdf import PdfWriter

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("out", type=Path)
parser.add_argument("files", type=Path, nargs="+")
arguments = parser.parse_args()

refuse_existing(arguments.out)
writer = PdfWriter()
attachments = []
for path in arguments.files:
    reader = read(path)
    Source(reader, str(path)).copy(writer, range(len(reader.pages)), path.stem)
    attachments += [(name, content) for name, contents in reader.attachments.items() for content in contents]
for name, content in sorted(attachments):
    writer.add_attachment(name, content)
save(writer, arguments.out)
