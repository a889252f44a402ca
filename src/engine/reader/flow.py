"""What runs on from one page to the next: paragraphs, tables, headers and footers."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from blocks import Block, continues, extend
from tables import AMOUNT

CONTINUED = re.compile(r"(?i)\b(continued|cont\b|forward|übertrag|fortsetzung|suite)")
CAPTION = re.compile(r"(?i)(table|tabelle|tableau|tabla|exhibit|schedule|annex|appendix) +([A-Z]?[-.]?\d|[A-Z]\b)")
TOTAL = re.compile(r"(?i)(grand )?(totals?|totale|totaal|gesamt|gesamtsumme|summe):?")
PAGE_NUMBER = re.compile(r"(?i)\b(page|p\.|seite) \d+|\b\d+ ?(of|/|von) ?\d+\b")


@dataclass
class Reading:
    number: int
    width: float
    height: float
    turns: int
    blocks: list[Block] = field(default_factory=list)
    is_tagged: bool = False
    is_scanned: bool = False
    is_recognised: bool = False


def unnumbered(block: Block, number: int) -> str:
    """Its text, less the number of its page."""
    text = block.text or " ".join(cell for row in block.rows for cell in row)
    return re.sub(rf"(?i)\b(page |p\. |seite )?{number}\b( ?(of|/|von) ?\d+)?", "", text).strip(" -–|")


def settle_margins(readings: list[Reading]) -> None:
    """A header or footer that repeats is shown once, and a page's number not at all."""
    seen: dict[str, Block] = {}
    for reading in readings:
        for block in [block for block in reading.blocks if block.is_margin]:
            text = unnumbered(block, reading.number)
            known = block.text if block.text in seen else text
            if known in seen:
                seen[known].repeats = known
            if not text or known in seen:
                reading.blocks.remove(block)
            else:
                seen[text] = seen[block.text or text] = block


def header_of(table: Block) -> list[str]:
    return " ".join(table.rows[0]).split()


def places_in(table: Block, more: Block) -> list[int] | None:
    """The table's column for each of those of `more`, which lacks any that are empty on its page."""
    if len(table.columns) == len(more.columns) and (header_of(table) == header_of(more) or is_same_tag(table, more)):
        return list(range(len(table.columns)))
    places: list[int] = []
    for left, right in more.columns:
        overlaps = [min(right, end) - max(left, start) for start, end in table.columns]
        if left > right:
            places.append(places[-1] + 1 if places else 0)
        elif max(overlaps) > 0:
            places.append(overlaps.index(max(overlaps)))
        else:
            return None
    return places if places == sorted(set(places)) and places[-1] < len(table.columns) else None


def is_same_tag(table: Block, more: Block) -> bool:
    return bool(table.paths and more.paths) and table.paths[-1][:-1] == more.paths[-1][:-1]


def spread(rows: list[list[str]], places: list[int], width: int) -> list[list[str]]:
    placed = (dict(zip(places, row, strict=True)) for row in rows)
    return [[cells.get(at, "") for at in range(width)] for cells in placed]


def join_table(table: Block, more: Block, is_next: bool) -> bool:
    """Adds the rows of `more`, if they go on with the table. `is_next` says that nothing stands between the two."""
    is_repeated = header_of(table) == header_of(more) and not any(map(AMOUNT.fullmatch, more.rows[0][-1:]))
    places = places_in(table, more)
    if is_same_tag(table, more):
        places = places or list(range(len(more.columns)))
        is_repeated = not more.paths[0] or is_repeated and more.paths[0] == table.paths[0]
    elif not places or not (is_repeated or is_next and has_no_header(table, more, places)):
        return False
    width = max(len(table.rows[0]), places[-1] + 1)
    rows = spread(more.rows[is_repeated:], places, width)
    if width > len(table.columns):
        table.rows = [row + [""] * (width - len(row)) for row in table.rows]
        table.columns = more.columns
    if rows and is_same_tag(table, more) and more.paths[is_repeated] == table.paths[-1]:
        table.rows[-1] = [f"{old} {new}".strip() for old, new in zip(table.rows[-1], rows.pop(0), strict=True)]
    table.rows += rows
    table.paths += more.paths
    table.box = more.box
    return True


def has_no_header(table: Block, more: Block, places: list[int]) -> bool:
    """Words where the table has amounts are the header of another."""
    last = [[row[at] for row in table.rows[1:][-10:] if row[at]] for at in range(len(table.columns))]
    amounts = {
        at for at, cells in enumerate(last) if 2 * sum(bool(AMOUNT.fullmatch(cell)) for cell in cells) > len(cells)
    }
    if not amounts:
        return not table.paths and len(table.columns) == len(more.columns)
    fits = [
        bool(AMOUNT.fullmatch(cell)) for at, cell in zip(places, more.rows[0], strict=True) if cell and at in amounts
    ]
    return bool(fits) and all(fits)


def body_of(reading: Reading) -> list[Block]:
    return [block for block in reading.blocks if block.kind not in ("note", "field", "comment") and not block.is_margin]


def close_gaps(reading: Reading) -> None:
    """A table goes on after a gap or a short subheading, which becomes a row."""
    table = None
    between: list[Block] = []
    for block in body_of(reading):
        places = places_in(table, block) if table and len(block.columns) > 2 and not block.paths else None
        if (
            table
            and places
            and not block.paths
            and has_no_header(table, block, places)
            and any(map(AMOUNT.fullmatch, block.rows[0]))
        ):
            widths = [right - left for left, right in table.columns]
            for line in between:
                table.rows.append([line.text * (at == widths.index(max(widths))) for at in range(len(widths))])
            join_table(table, block, True)
            reading.blocks = [each for each in reading.blocks if each is not block and each not in between]
            between = []
        elif block.kind == "table":
            table, between = None if block.paths else block, []
        elif block.kind in ("paragraph", "heading") and not block.label and len(block.text) < 100 and len(between) < 2:
            between.append(block)
        else:
            table = None


def line_of(block: Block) -> str:
    return " ".join(PAGE_NUMBER.sub("", block.text).split())


def is_finished(table: Block, more: Block, above: Block | None, is_cut: bool, lines: set[str]) -> bool:
    """Whether `more` is another table, however alike the two are. `above` stands right over it on its page, and
    `lines` are those of the pages before."""
    if is_same_tag(table, more):
        return False
    has_total = any(map(TOTAL.fullmatch, table.rows[-1]))
    if above and line_of(above):
        if CONTINUED.search(above.text):
            return False
        if line_of(above) not in lines and (has_total or above.kind == "heading" or CAPTION.match(above.text)):
            return True
    if is_cut:
        return False
    has_amounts = any(AMOUNT.fullmatch(cell) for row in table.rows[1:] for cell in row)
    return has_total or not has_amounts and header_of(table) != header_of(more)


def join_tables(
    before: list[Block], body: list[Block], known: set[str], lines: set[str], reading: Reading
) -> tuple[Block, Block] | None:
    """Gives the table that has grown and the block that it took. A letterhead may stand between them, but no new
    heading, nor any new text if the table had room to go on. `known` holds the words of the pages before."""
    tables = [block for block in before if block.kind == "table"]
    is_cut = any(table.box[3] > 0.75 * reading.height or CONTINUED.search(" ".join(table.rows[-1])) for table in tables)
    for above, block in zip([None, *body], body, strict=False):
        for table in reversed(tables[-2:]) if block.rows else ():
            if is_finished(table, block, above, is_cut, lines):
                continue
            is_next = table is before[-1] and block is body[0]
            if (block.rows != table.rows or is_next and is_cut or is_same_tag(table, block)) and join_table(
                table, block, is_next
            ):
                return table, block
        text = unnumbered(block, reading.number)
        is_new = not CONTINUED.search(text) and not known.issuperset(re.findall(r"\w+", text))
        if is_new and (block.kind == "heading" or not is_cut):
            break
    return None


def keep_columns(readings: list[Reading]) -> None:
    """A table that goes on with no header keeps a column that is empty on that page."""
    for before, body in pairwise(map(body_of, readings)):
        if before and body and before[-1].kind == "table" and 0 < len(body[0].columns) < len(before[-1].columns):
            table, more = before[-1], body[0]
            if (places := places_in(table, more)) and has_no_header(table, more, places):
                more.kind, more.rows, more.columns = (
                    "table",
                    spread(more.rows, places, len(table.columns)),
                    table.columns,
                )


def join_pages(readings: list[Reading], with_tables: bool) -> None:
    """What the end of a page has cut becomes whole on its first page."""
    bodies = list(map(body_of, readings))
    words = [
        {word for block in reading.blocks for word in re.findall(r"\w+", unnumbered(block, 0))} for reading in readings
    ]
    lines = [set(map(line_of, reading.blocks)) for reading in readings]
    for at, (previous, reading) in enumerate(pairwise(readings)):
        before, body = bodies[at], bodies[at + 1]
        if not before or not body or previous.number + 1 != reading.number:
            continue
        known = words[at] | words[0]
        joined = join_tables(before, body, known, lines[at] | lines[0], reading) if with_tables else None
        if not joined and continues(before[-1], body[0]):
            extend(before[-1].runs, body[0].runs)
            joined = before[-1], body[0]
        if joined:
            reading.blocks.remove(joined[1])
            for block in body[: body.index(joined[1])]:
                if block.rows and any(block.rows == old.rows for old in before):
                    reading.blocks.remove(block)
            body[body.index(joined[1])] = joined[0]
