"""quire against the libraries that agents use. Each job makes its inputs, and checks that quire and the peer agree."""

import csv
import json
import os
import time
from pathlib import Path

from inputs import clauses, write_csv
from race import Bench, report

ROWS = 200_000
WRITE_BOOK = """
import csv, xlsxwriter
with xlsxwriter.Workbook("big.xlsx", {"strings_to_numbers": True}) as book:
    sheet = book.add_worksheet("Data")
    for number, row in enumerate(csv.reader(open("big.csv"))):
        sheet.write_row(number, 0, row)
"""


def workbook(bench: Bench) -> None:
    write_csv(bench.folder / "big.csv", ROWS)
    theirs = bench.python(WRITE_BOOK)
    sheets = [{"name": "Data", "csv": "big.csv"}]
    ours = bench.best(bench.quire("office_generate", path="ours.xlsx", overwrite=True, sheets=sheets))
    total = "import fastexcel; print(sum(fastexcel.read_excel('%s').load_sheet(0).to_arrow()['count'].to_pylist()))"
    read_back, read = bench.python(total % "ours.xlsx"), bench.python(total % "big.xlsx")
    compact = (bench.folder / "ours.xlsx").stat().st_size <= 1.5 * (bench.folder / "big.xlsx").stat().st_size
    report("write 2 million cells from CSV", ours, "XlsxWriter", theirs, read_back.output == read.output and compact)
    bench.run(["cc", "-O2", "-o", "write_book", str(Path(__file__).with_name("write_book.c")), "-lxlsxwriter"])
    theirs = bench.best(["./write_book", "big.csv", "c.xlsx"])
    agree = bench.python(total % "c.xlsx").output == read.output
    report("write 2 million cells from CSV", ours, "libxlsxwriter", theirs, agree)

    ours = bench.best(bench.quire("office_parse", path="big.xlsx", view="csv", out="tmp/big.csv", overwrite=True))
    with (bench.folder / "tmp/big.csv").open(encoding="utf-8-sig") as file:
        agree = sum(int(row["count"]) for row in csv.DictReader(file)) == float(read.output)
    report("read them to CSV", ours, "fastexcel", read, agree)

    ours = bench.best(bench.quire("office_parse", path="big.xlsx", range="A1:J50"))
    theirs = bench.python(
        "import openpyxl; sheet = openpyxl.load_workbook('big.xlsx', read_only=True).active;"
        "print(list(sheet.iter_rows(max_row=50, values_only=True))[-1][2])"
    )
    report("read the first 50 rows", ours, "openpyxl, read-only", theirs, theirs.output.strip() in ours.output)

    ours = bench.best(bench.quire("office_parse", path="big.xlsx", view="outline"))
    theirs = bench.python(
        "import openpyxl; sheet = openpyxl.load_workbook('big.xlsx', read_only=True).active;"
        "print(sheet.calculate_dimension(), *next(sheet.values))"
    )
    agree = all(f'"{word}"' in ours.output for word in theirs.output.split())
    report("its outline", ours, "openpyxl, read-only", theirs, agree)

    ours = bench.best(bench.quire("office_query", path="big.xlsx", sql="SELECT sum(count) FROM Data GROUP BY depot"))
    for engine in ("openpyxl", "calamine"):
        theirs = bench.python(
            f"import pandas; table = pandas.read_excel('big.xlsx', engine='{engine}');"
            "print(table.groupby('depot')['count'].sum().tolist())"
        )
        agree = [row[0] for row in json.loads(ours.output)["rows"]] == json.loads(theirs.output)
        report("group 200,000 rows", ours, f"pandas, {engine}", theirs, agree)

    edits = [[{"op": "set_cells", "cells": {"K100000": f"mark {turn}"}}] for turn in range(2)]
    ours = bench.best(*(bench.quire("office_edit", path="big.xlsx", ops=ops) for ops in edits))
    theirs = bench.python(
        "import openpyxl; book = openpyxl.load_workbook('big.xlsx'); print(book.active['K100000'].value);"
        "book.active['K100000'] = 'other'; book.save('theirs.xlsx')"
    )
    report("change one cell", ours, "openpyxl", theirs, theirs.output.startswith("mark"))


def document(bench: Bench) -> None:
    (bench.folder / "long.txt").write_text("\n".join(clauses(6000)))
    bench.python("import docx; d = docx.Document(); [*map(d.add_paragraph, open('long.txt'))]; d.save('long.docx')")
    ours = bench.best(bench.quire("office_parse", path="long.docx", out="tmp/long.md", overwrite=True))
    theirs = bench.python("import docx; print([p.text for p in docx.Document('long.docx').paragraphs])")
    agree = (bench.folder / "tmp/long.md").read_text().count("Clause") == theirs.output.count("Clause")
    report("read 6,000 paragraphs", ours, "python-docx", theirs, agree)


def deck(bench: Bench) -> None:
    slides = [{"title": f"Theme {number}", "bullets": ["One", "Two"]} for number in range(400)]
    bench.run(bench.quire("office_generate", path="long.pptx", slides=slides))
    ours = bench.best(bench.quire("office_parse", path="long.pptx", out="tmp/deck.md", overwrite=True))
    theirs = bench.python(
        "import pptx; print([s.text for slide in pptx.Presentation('long.pptx').slides for s in slide.shapes])"
    )
    agree = "Theme 399" in (bench.folder / "tmp/deck.md").read_text() and "Theme 399" in theirs.output
    report("read 400 slides", ours, "python-pptx", theirs, agree)


def mirror(bench: Bench) -> None:
    for number in range(10_000):
        path = bench.folder / f"tree/{number // 100}/{number}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(2**30 // 10_000))
    # A file that was written a moment ago could change again unseen, so quire does not trust its times yet.
    time.sleep(3)
    command = bench.quire("work_exec", "tree", file="true")
    bench.run(command)
    ours, theirs = bench.best(command), bench.best(["find", "tree", "-type", "f", "-printf", "%s\n"])
    agree = not any(json.loads(ours.output)["files"].values())
    report("run `true` on 10,000 unchanged files, 1 GiB", ours, "`find`, with a `stat` each", theirs, agree)
