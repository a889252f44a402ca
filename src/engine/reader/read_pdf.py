"""Reads the PDF "input", and writes JSON to "output". Usage: read_pdf.py WANTED, with page numbers on standard input.

markdown, text, find, json  {pages: [{number, text, blocks, scanned, ocr}]}. For find, a paragraph that the end of a
                            page has cut is whole on its first page.
tables                      the same with no text, and {tables: [rows]}
document                    the same with no text, and {markdown, design, pictures: [file]}
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import layout
import show
import tagged
from blocks import Block, block_of, mend_hyphens
from flow import Reading, body_of, close_gaps, join_pages, keep_columns, settle_margins
from words import Box, Line, Page, confidence_of, read_pages, read_recognised, turned

PAGES_AT_ONCE, OCR_DPI, PICTURE_DPI, SMALLEST_PICTURE = 25, 300, 150, 24
SURE, LEGIBLE = 75, 55  # Tesseract's confidence.
PAPERS = {"A5": 595, "Letter": 792, "A4": 842, "Legal": 1008, "A3": 1191, "Tabloid": 1224}  # The long side.


def run(*argv: str) -> str:
    env = os.environ | {"OMP_THREAD_LIMIT": "1"}  # Tesseract's threads only slow it down.
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", env=env).stdout


def structured_text(numbers: list[int], options: str) -> str:
    run("mutool", "convert", "-F", "stext", "-O", options, "-o", "/tmp/page.xml", "input", ",".join(map(str, numbers)))
    return Path("/tmp/page.xml").read_text(errors="replace")


def pages_of(numbers: list[int]) -> Iterator[Page]:
    """MuPDF 1.25 loses tagged text between drawings when it is asked for both, so it is asked twice."""
    for start in range(0, len(numbers), PAGES_AT_ONCE):
        some = numbers[start : start + PAGES_AT_ONCE]
        yield from read_pages(
            structured_text(some, "structured"), structured_text(some, "structured,vectors,preserve-images")
        )


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def place_by_height(blocks: list[Block], new: Block) -> None:
    """After the last block above it in its own column."""
    above = [
        at
        for at, old in enumerate(blocks)
        if old.box[1] <= new.box[1] and old.box[0] < new.box[2] and new.box[0] < old.box[2]
    ]
    above = above or [at for at, old in enumerate(blocks) if old.box[1] <= new.box[1]]
    blocks.insert(above[-1] + 1 if above else 0, new)


def recognise(reading: Reading) -> list[Line]:
    """A scan may lie any way up. One that is illegible gives nothing."""
    best, table, angle = 0.0, "", 0
    for each in (0, 90, 270, 180):
        run(
            "mutool",
            "draw",
            "-q",
            "-R",
            str(each),
            "-r",
            str(OCR_DPI),
            "-c",
            "gray",
            "-o",
            "/tmp/page.pgm",
            "input",
            str(reading.number),
        )
        found = run("tesseract", "/tmp/page.pgm", "-", "--dpi", str(OCR_DPI), "tsv")
        best, table, angle = max((best, table, angle), (confidence_of(found), found, each))
        if best >= SURE:
            break
    if angle % 180:
        reading.width, reading.height = reading.height, reading.width
    return read_recognised(table, OCR_DPI) if best >= LEGIBLE else []


def new_pictures(reading: Reading, page: Page) -> Iterator[Block]:
    for box in [] if reading.is_recognised else page.pictures:
        is_behind = area(box) > 0.7 * page.width * page.height and not reading.is_scanned
        is_known = any(
            old.kind == "picture" and old.box[1] <= box[1] <= old.box[3] and old.box[0] <= box[0] <= old.box[2]
            for old in reading.blocks
        )
        if not is_behind and not is_known and min(box[2] - box[0], box[3] - box[1]) > SMALLEST_PICTURE:
            yield Block("picture", box)


def read_page(number: int, page: Page) -> Reading:
    reading, lines = Reading(number, page.width, page.height, page.turns), page.root.all_lines()
    words = sum(map(len, lines))
    reading.is_scanned = words < 15 and sum(map(area, page.pictures)) > 0.7 * page.width * page.height
    if reading.is_scanned and shutil.which("tesseract") and (found := recognise(reading)):
        reading.is_recognised, lines = True, found
    reading.is_tagged = not reading.is_recognised and 2 * sum(map(len, page.root.lines)) < words
    if reading.is_tagged:
        reading.blocks = [block for tag in page.root.children for block in tagged.blocks_of(tag)]
        lines = page.root.lines
        if reading.blocks and reading.blocks[0].kind == "table" and reading.blocks[0].paths[0][-1]:
            tagged.add_repeated_header(reading.blocks[0], lines)
    above, lines, below = layout.split_margins(lines, reading.height)
    header, rest, footer = (layout.blocks_of(part, page.rules) for part in (above, lines, below))
    if not reading.is_tagged:
        reading.blocks, rest = rest, []
    for block in [*rest, *new_pictures(reading, page)]:
        place_by_height(reading.blocks, block)
    footer += [block_of("paragraph", [line]) for line in page.aslant]
    for block in header + footer:
        block.is_margin = True
    reading.blocks = header + reading.blocks + footer
    return reading


def annotations_of(readings: list[Reading], with_printed: bool) -> None:
    """Adds each page's form values and comments. `with_printed` is for values that are in its text already."""
    listed = run("mutool", "show", "-g", "input", "grep")
    if not re.search(
        r"/Subtype ?/(Widget|Text|Highlight|Underline|StrikeOut|Squiggly|Caret|Ink|Square|Stamp)\b", listed
    ):
        return
    import pypdf  # It takes longer to import than a page takes to read.

    pdf = pypdf.PdfReader("input")
    for reading in readings:
        seen = set()
        printed = " ".join(" ".join(map(show.as_text, reading.blocks)).split())
        for note in (each.get_object() for each in pdf.pages[reading.number - 1].annotations or ()):
            owner = note["/Parent"] if "/T" not in note and "/Parent" in note else note
            if note.get("/Subtype") == "/Widget":
                value = owner.get_inherited("/V", "")
                shown = (
                    ", ".join(map(str, value))
                    if isinstance(value, list)
                    else "signed"
                    if isinstance(value, dict)
                    else str(value)
                )
                kind, label = "field", owner.get("/TU") or owner.get("/T", "")
                shown = shown.removeprefix("/") if owner.get_inherited("/FT") == "/Btn" else shown
                if not with_printed and owner.get_inherited("/FT") != "/Btn" and " ".join(shown.split()) in printed:
                    continue
            elif note.get("/Contents") and note.get("/Subtype") not in ("/Link", "/Popup", "/FreeText"):
                kind, label, shown = "comment", note.get("/T", ""), str(note["/Contents"])
            else:
                continue
            if (label, shown) not in seen:
                reading.blocks.append(Block(kind, runs=[(" ".join(shown.split()), "")], label=str(label)))
            seen.add((label, shown))


def draw_pictures(readings: list[Reading]) -> list[str]:
    names: list[str] = []
    for reading in readings:
        for block in (block for block in reading.blocks if block.kind == "picture"):
            size = (reading.height, reading.width) if reading.turns % 2 else (reading.width, reading.height)
            box = turned(block.box, -reading.turns % 4, *size)
            left, top, right, bottom = (max(round(edge * PICTURE_DPI / 72), 0) for edge in box)
            crop = {
                "-f": reading.number,
                "-r": PICTURE_DPI,
                "-x": left,
                "-y": top,
                "-W": right - left + 1,
                "-H": bottom - top + 1,
            }
            run(
                "pdftoppm",
                "-cropbox",
                "-png",
                "-singlefile",
                *(str(word) for pair in crop.items() for word in pair),
                "input",
                f"picture-{len(names)}",
            )
            block.label = f"picture-{len(names)}.png"
            names.append(block.label)
    return names


def design_of(readings: list[Reading]) -> dict[str, str]:
    """The paper, and a header and footer, which are taken out of the first two pages."""
    width, height = readings[0].width, readings[0].height
    paper = min(PAPERS, key=lambda name: abs(PAPERS[name] - max(width, height)))
    design = {"paper": paper, "orientation": "landscape" if width > height else "portrait"}
    for reading in readings[:2]:
        for block in [block for block in reading.blocks if block.repeats]:
            place = "header" if block.box[1] < reading.height / 2 else "footer"
            design[place] = f"{design.get(place, '')}\n\n{show.escaped(block.repeats)}".strip()
            reading.blocks.remove(block)
    return design


def block_json(block: Block) -> dict[str, object]:
    members = {"type": block.kind, "level": block.level, "label": block.label, "text": block.text.strip()}
    members["rows"] = block.rows if block.kind == "table" else []
    return {name: value for name, value in members.items() if value}


def main(wanted: str, numbers: list[int]) -> None:
    readings = [read_page(number, page) for number, page in zip(numbers, pages_of(numbers), strict=True)]
    settle_margins(readings)
    sizes: Counter[float] = Counter()
    for block in (block for reading in readings for block in reading.blocks if block.size):
        sizes[round(block.size, 1)] += len(block.text)
    for reading in readings:
        if not reading.is_tagged:
            layout.name_by_looks(reading.blocks, reading.height, sizes)
            close_gaps(reading)
    layout.nest_by_indent([block for reading in readings for block in body_of(reading)])
    if wanted != "tables":
        annotations_of(readings, with_printed=wanted in ("markdown", "json"))
    if wanted in ("find", "tables", "document"):
        join_pages(readings, with_tables=wanted != "find")
    else:
        keep_columns(readings)
    pages: list[dict[str, object]] = []
    for reading in readings:
        pages.append({"number": reading.number, "scanned": reading.is_scanned, "ocr": reading.is_recognised})
        if wanted == "markdown":
            pages[-1]["text"] = show.page_markdown(reading.blocks)
        elif wanted in ("text", "find", "json"):
            pages[-1]["text"] = "".join(text + "\n" for text in map(show.as_text, reading.blocks) if text)
        if wanted == "json":
            pages[-1]["blocks"] = list(map(block_json, reading.blocks))
    result: dict[str, object] = {"pages": pages}
    if wanted == "tables":
        result["tables"] = [
            [list(map(show.as_cell, row)) for row in block.rows]
            for reading in readings
            for block in reading.blocks
            if block.kind == "table" and not block.repeats
        ]
    if wanted == "document":
        result["design"] = design_of(readings)
        result["pictures"] = draw_pictures(readings)
        result["markdown"] = show.document_markdown([reading.blocks for reading in readings])
    Path("output").write_bytes(mend_hyphens(json.dumps(result, ensure_ascii=False)).encode(errors="replace"))


main(sys.argv[1], list(map(int, sys.stdin.read().split())))
