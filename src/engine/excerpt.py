"""Copies some pages of the PDF "input", such as 1,3-5, to "output". The pdf skill's modules lie beside it."""

import sys
from pathlib import Path

from files import read, save
from pages import Source
from pypdf import PdfWriter
from resources import prune_resources

runs = [run.split("-") for run in sys.argv[1].split(",")]
reader, writer = read(Path("input")), PdfWriter()
prune_resources(reader)
Source(reader, "input").copy(writer, [page for run in runs for page in range(int(run[0]) - 1, int(run[-1]))])
save(writer, Path("output"))
