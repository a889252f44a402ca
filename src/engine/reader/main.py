"""Reads the PDF "input", and writes JSON to "output". Usage: main.py WANTED, with the pages' numbers on standard input.

markdown, text, find, json  {pages: [{number, text, blocks, scanned, ocr}]}. For find, a paragraph that the end of a page
                            has cut is whole on its first page.
tables                      the same with no text, and {tables: [rows]}
document                    the same with no text, and {markdown, pictures: [file]}
"""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import layout
import show
import tagged
from blocks import Block, continues, join
from words import Box, Page, base_of, read_pages, read_recognised

PAGES_AT_ONCE, OCR_DPI, PICTURE_DPI, SMALLEST_PICTURE, MARGIN = 25, 300, 150, 24, 0.08


@dataclass
class Reading:
    number: int
    height: float
    blocks: list[Block] = field(default_factory=list)
    is_tagged: bool = False
    is_scanned: bool = False
    is_recognised: bool = False


def run(*argv: str) -> str:
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, encoding="utf-8", errors="replace").stdout


def pages_of(numbers: list[int]) -> Iterator[Page]:
    for start in range(0, len(numbers), PAGES_AT_ONCE):
        wanted = ",".join(map(str, numbers[start : start + PAGES_AT_ONCE]))
        run("mutool", "convert", "-F", "stext", "-O", "structured,vectors,preserve-images", "-o", "/tmp/page.xml", "input", wanted)
        yield from read_pages(Path("/tmp/page.xml").read_text(errors="replace"))


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def place_by_height(blocks: list[Block], new: Block) -> None:
    """After the last block above it in its own column."""
    above = [at for at, old in enumerate(blocks) if old.box[1] <= new.box[1] and old.box[0] < new.box[2] and new.box[0] < old.box[2]]
    above = above or [at for at, old in enumerate(blocks) if old.box[1] <= new.box[1]]
    blocks.insert(above[-1] + 1 if above else 0, new)


def read_page(number: int, page: Page) -> Reading:
    reading, lines = Reading(number, page.height), page.root.all_lines()
    words = sum(map(len, lines))
    reading.is_scanned = words < 15 and sum(map(area, page.pictures)) > 0.7 * page.width * page.height
    if reading.is_scanned and shutil.which("tesseract"):
        run("mutool", "draw", "-q", "-r", str(OCR_DPI), "-c", "gray", "-o", "/tmp/page.png", "input", str(number))
        found = read_recognised(run("tesseract", "/tmp/page.png", "-", "--dpi", str(OCR_DPI), "tsv"), OCR_DPI)
        reading.is_recognised = bool(found)
        lines = found or lines
    reading.is_tagged = not reading.is_recognised and 2 * sum(map(len, page.root.lines)) < words
    if reading.is_tagged:
        reading.blocks = [block for tag in page.root.children for block in tagged.blocks_of(tag)]
        lines = page.root.lines
    outer = [line for line in lines if not MARGIN < base_of(line) / page.height < 1 - MARGIN]
    rest = layout.blocks_of([line for line in lines if MARGIN < base_of(line) / page.height < 1 - MARGIN], page.rules)
    if not reading.is_tagged:
        reading.blocks, rest = rest, []
    for box in [] if reading.is_recognised else page.pictures:
        is_behind = area(box) > 0.7 * page.width * page.height and not reading.is_scanned
        is_known = any(old.kind == "picture" and old.box[1] <= box[1] <= old.box[3] and old.box[0] <= box[0] <= old.box[2] for old in reading.blocks)
        if not is_behind and not is_known and min(box[2] - box[0], box[3] - box[1]) > SMALLEST_PICTURE:
            rest.append(Block("picture", box))
    for block in rest:
        place_by_height(reading.blocks, block)
    margins = layout.blocks_of(outer, page.rules)
    tops = [block for block in margins if block.box[1] < page.height / 2]
    reading.blocks = tops + reading.blocks + [block for block in margins if block.box[1] >= page.height / 2]
    return reading


def settle_margins(readings: list[Reading]) -> None:
    """A header or footer that repeats is shown once, and a page's number not at all."""
    seen: set[str] = set()
    for reading in readings:
        for block in list(reading.blocks):
            is_outer = block.box[3] < (MARGIN + 0.01) * reading.height or block.box[1] > (0.98 - MARGIN) * reading.height
            if block.kind != "paragraph" or not is_outer or not block.size:
                continue
            text = re.sub(rf"(?i)\b(page |p\. |seite )?{reading.number}\b( ?(of|/|von) ?\d+)?", "", block.text).strip(" -–|")
            if not text or text in seen:
                reading.blocks.remove(block)
            seen.add(text)


def annotations_of(readings: list[Reading]) -> None:
    """Adds each page's form values and comments."""
    listed = run("mutool", "show", "-g", "input", "grep")
    if not re.search(r"/Subtype ?/(Widget|Text|Highlight|Underline|StrikeOut|Squiggly|Caret|Ink|Square|Stamp)\b", listed):
        return
    import pypdf  # It takes longer to import than a page takes to read.

    pdf = pypdf.PdfReader("input")
    for reading in readings:
        seen = set()
        for note in (each.get_object() for each in pdf.pages[reading.number - 1].annotations or ()):
            owner = note["/Parent"] if "/T" not in note and "/Parent" in note else note
            if note.get("/Subtype") == "/Widget":
                value = owner.get_inherited("/V", "")
                shown = ", ".join(map(str, value)) if isinstance(value, list) else "signed" if isinstance(value, dict) else str(value)
                kind, label = "field", owner.get("/TU") or owner.get("/T", "")
                shown = shown.removeprefix("/") if owner.get_inherited("/FT") == "/Btn" else shown
            elif note.get("/Contents") and note.get("/Subtype") not in ("/Link", "/Popup", "/FreeText"):
                kind, label, shown = "comment", note.get("/T", ""), str(note["/Contents"])
            else:
                continue
            if (label, shown) not in seen:
                reading.blocks.append(Block(kind, runs=[(" ".join(shown.split()), "")], label=str(label)))
            seen.add((label, shown))


def join_pages(readings: list[Reading]) -> None:
    last = None
    for before, reading in zip([None, *readings], readings, strict=False):
        body = [block for block in reading.blocks if block.kind not in ("note", "field", "comment")]
        body = [block for block in body if block.kind == "table" or block.box[1] < (0.98 - MARGIN) * reading.height]
        if last and body and before and before.number + 1 == reading.number and continues(last, body[0]):
            join(last, body[0])
            reading.blocks.remove(body[0])
            body[0] = last
        last = body[-1] if body else None


def draw_pictures(readings: list[Reading]) -> list[str]:
    names: list[str] = []
    for reading in readings:
        for block in (block for block in reading.blocks if block.kind == "picture"):
            left, top, right, bottom = (max(round(edge * PICTURE_DPI / 72), 0) for edge in block.box)
            crop = {"-f": reading.number, "-r": PICTURE_DPI, "-x": left, "-y": top, "-W": right - left + 1, "-H": bottom - top + 1}
            run("pdftoppm", "-png", "-singlefile", *(str(word) for pair in crop.items() for word in pair), "input", f"picture-{len(names)}")
            block.label = f"picture-{len(names)}.png"
            names.append(block.label)
    return names


def block_json(block: Block) -> dict[str, object]:
    members = {"type": block.kind, "level": block.level, "label": block.label, "text": block.text.strip(), "rows": block.rows}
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
    if wanted != "tables":
        annotations_of(readings)
    if wanted in ("find", "tables", "document"):
        join_pages(readings)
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
        result["tables"] = [block.rows for reading in readings for block in reading.blocks if block.kind == "table"]
    if wanted == "document":
        result["pictures"] = draw_pictures(readings)
        result["markdown"] = show.document_markdown([reading.blocks for reading in readings])
    Path("output").write_bytes(json.dumps(result, ensure_ascii=False).replace("\\u0000", "").encode(errors="replace"))


main(sys.argv[1], list(map(int, sys.stdin.read().split())))
