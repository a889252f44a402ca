"""Blocks in reading order, from nothing but where the words stand."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from blocks import BULLET, NUMBER, Block, block_of, continues, extend
from tables import Row, has_amount, span_of, table_length, table_of
from words import Box, Line, base_of, in_order, size_of

# A line of running text has at least this many letters, and a column at least this many such lines.
PROSE_LETTERS, PROSE_LINES = 24, 3
MARGIN, CLEARANCE = 0.08, 20  # A part of the page's height, and points between baselines.


def is_label(line: Line) -> bool:
    return bool(BULLET.fullmatch(line[0].text) or NUMBER.fullmatch(line[0].text))


def rows_of(lines: list[Line], rules: list[Box]) -> list[Row]:
    bands: list[Line] = []
    base = size = 0.0
    for line in sorted(lines, key=base_of):
        if bands and base_of(line) - base < 0.5 * max(size, size_of(line)):
            bands[-1] += line
        else:
            bands.append(list(line))
            base, size = base_of(line), size_of(line)
    walls = [rule for rule in rules if rule[2] - rule[0] < 3 < rule[3] - rule[1]]
    rows = []
    for band in bands:
        words = in_order(band)
        places = [left for left, top, _, bottom in walls if top < words[0].base - 1 < bottom]
        row = [[words[0]]]
        for word in words[1:]:
            last = row[-1][-1]
            gap = max(word.left - last.right, last.left - word.right)
            is_walled = any(last.right - 1 < place < word.left + 1 for place in places)
            if is_walled or gap > max(word.size, last.size):
                row.append([])
            row[-1].append(word)
        rows.append(row)
    return rows


def is_prose(pieces: list[Line]) -> bool:
    long = sum(sum(len(word.text) for word in piece) >= PROSE_LETTERS for piece in pieces)
    return long >= PROSE_LINES and 2 * long >= sum(len(piece) > 1 or not is_label(piece) for piece in pieces)


def find_gutter(rows: list[Row], rules: list[Box]) -> tuple[float, int, int] | None:
    """A place between two columns of running text, and the rows from and to which it runs. A table's rules cross it."""
    edge = min(span_of(row[0])[0] for row in rows)
    starts = Counter(round(span_of(piece)[0]) for row in rows for piece in row if span_of(piece)[0] > edge + 90)
    for place in sorted(start - 2.0 for start, count in starts.most_common(8) if count >= PROSE_LINES - 1):
        crossing = [top for left, top, right, bottom in rules if bottom - top < 3 and left < place - 3 < right]
        first = 0
        for end, row in enumerate([*rows, []]):
            is_crossed = not row or any(left < place < right for left, right in map(span_of, row))
            is_ruled = row and end and any(base_of(rows[end - 1][0]) < top < base_of(row[0]) for top in crossing)
            if is_crossed or is_ruled:
                pieces = [piece for each in rows[first:end] for piece in each]
                if all(
                    is_prose([piece for piece in pieces if (piece[0].left > place) == side]) for side in (False, True)
                ):
                    return place, first, end
                first = end + is_crossed
    return None


def starts_paragraph(lines: list[Line], line: Line, right: float) -> bool:
    last, size = lines[-1], size_of(line)
    pitch = base_of(last) - base_of(lines[-2]) if len(lines) > 1 else 1.55 * size
    was_short = right - span_of(last)[1] > line[0].right - line[0].left + 1.5 * size
    runs_on = line[0].text[:1].islower() and last[-1].text[-1:].isalpha() and not is_label(line)
    was_short &= not runs_on or 4 * (right - span_of(last)[1]) > right - last[0].left
    styles = [{word.style for word in each} for each in (last, line)]
    return (
        base_of(line) - base_of(last) > max(pitch + 0.2 * size, 1.25 * size)
        or (abs(size - size_of(last)) > 0.6 and {word.size for word in last}.isdisjoint(word.size for word in line))
        or was_short
        or (styles[0] == {"**"} and "**" not in styles[1] and len(lines) < 3 and line[0].text[:1].isupper())
        or (is_label(line) and (is_label(lines[0]) or last[-1].text.endswith((".", ":", ";"))))
        or (len(lines) > 1 and line[0].left - last[0].left > 0.8 * size)
    )


def paragraphs_of(lines: list[Line], right: float) -> Iterator[Block]:
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or starts_paragraph(groups[-1], line, right):
            groups.append([])
        groups[-1].append(line)
    indents: list[float] = []
    for first, *rest in groups:
        if not is_label(first) or len(first) < 2:
            indents = []
            yield block_of("paragraph", [first, *rest])
            continue
        indents = [indent for indent in indents if indent < first[0].left - 5] + [first[0].left]
        yield block_of("item", [first[1:], *rest], len(indents), first[0].text)


def is_item(row: Row) -> bool:
    """A list's label and its text, with a tab between them, are no row of a table."""
    return len(row) == 2 and len(row[0]) == 1 and is_label(row[0]) and not has_amount(row[1:])


def column_blocks(rows: list[Row], rules: list[Box]) -> Iterator[Block]:
    rows = [[row[0] + row[1]] if is_item(row) else row for row in rows]
    right = max(span_of(row[-1])[1] for row in rows)
    lines: list[Line] = []
    at = 0
    while at < len(rows):
        if length := table_length(rows, at):
            yield from paragraphs_of(lines, right)
            yield table_of(rows[at : at + length], rules)
            lines = []
        elif len(rows[at]) > (2 if at else 1) and has_amount(rows[at]):
            yield from paragraphs_of(lines, right)
            lines = []
            alone = block_of("paragraph", [[word for piece in rows[at] for word in piece]])
            table = table_of([rows[at]], rules)
            alone.rows, alone.columns = table.rows, table.columns
            yield alone
        else:
            lines.append([word for piece in rows[at] for word in piece])
        at += length or 1
    yield from paragraphs_of(lines, right)


def blocks_of(lines: list[Line], rules: list[Box]) -> list[Block]:
    rows = rows_of(lines, rules)
    gutter = find_gutter(rows, rules) if rows else None
    if not gutter:
        return list(column_blocks(rows, rules)) if rows else []
    place, first, end = gutter
    above, beside, below = (
        [piece for row in part for piece in row] for part in (rows[:first], rows[first:end], rows[end:])
    )
    left, right = (
        blocks_of([piece for piece in beside if (piece[0].left > place) == side], rules) for side in (False, True)
    )
    last = next((block for block in reversed(left) if block.runs[:1] and block.runs[0][1] != "sup" or block.rows), None)
    if last and continues(last, right[0]):
        extend(last.runs, right.pop(0).runs)
    return blocks_of(above, rules) + left + right + blocks_of(below, rules)


def nest_by_indent(blocks: list[Block]) -> None:
    """A list may go on from the page before, and not every writer puts an inner list's tags inside the outer one's."""
    indents: list[float] = []
    for block in blocks:
        left = block.box[0]
        if block.kind == "item":
            indents = [indent for indent in indents if left - 80 < indent < left - 10] + [left]
            block.level = max(block.level, len(indents))
        elif indents and left < indents[0] - 2:
            indents = []


def split_margins(lines: list[Line], height: float) -> tuple[list[Line], list[Line], list[Line]]:
    """The header, the rest and the footer. They are near the edge, clear of the rest, and no rows of its tables."""
    rows = rows_of(lines, [])
    bases = [-height, *(base_of(row[0]) for row in rows), 2 * height]
    start, end = 0, len(rows)
    for at, (above, below) in enumerate(pairwise(bases)):
        pair = rows[max(at - 1, 0) : at + 1]
        if below - above > CLEARANCE and not (len(pair) == 2 and min(map(len, pair)) > 2 and table_length(pair, 0)):
            start = at if above < MARGIN * height else start
            end = min(at, end) if below > (1 - MARGIN) * height else end
    header, rest, footer = (
        [piece for row in part for piece in row] for part in (rows[:start], rows[start:end], rows[end:])
    )
    return header, rest, footer


def name_by_looks(blocks: list[Block], page_height: float, sizes: Counter[float]) -> None:
    """Finds headings and notes. `sizes` counts the whole file's letters."""
    body = sizes.most_common(1)[0][0] if sizes else 0
    larger = sorted({round(size) for size in sizes if size >= 1.15 * body}, reverse=True)
    for block in blocks:
        if (
            block.kind not in ("paragraph", "item")
            or BULLET.fullmatch(block.label)
            or block.is_margin
            and block.size < 1.15 * body
        ):
            continue
        is_bold = all(style.startswith("**") for text, style in block.runs if text.strip())
        is_title = (
            len(block.text) < 90 and is_bold and not block.text.endswith((".", ",", ":")) and block.size >= body - 0.5
        )
        if is_title or (round(block.size) in larger and len(block.text) < 200):
            rank = larger.index(round(block.size)) if round(block.size) in larger else len(larger)
            block.kind, block.level = "heading", min(rank + 1, 6)
        elif block.size < body - 0.9 and block.box[1] > 0.7 * page_height and block.runs[0][1] == "sup":
            block.kind, block.label, block.runs = "note", block.runs[0][0], block.runs[1:]
