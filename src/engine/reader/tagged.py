"""Blocks from a PDF's own tags."""

import re
from collections.abc import Iterator

from blocks import Block, block_of, runs_of, text_of
from words import Line, Tag, base_of, box_of, in_order, size_of

INLINE = {"Span", "Link", "Quote", "Reference", "Code", "Em", "Strong", "Sub", "Annot", "BibEntry", "Lbl", "Form"}
INLINE |= {"Formula", "Ruby", "RB", "RT", "RP"}


def put_in_place(lines: list[Line], piece: Line) -> None:
    """MuPDF gives a link or a span apart from the lines around it."""
    base, size = base_of(piece), size_of(piece)
    for number, line in enumerate(lines):
        reach = 1.5 * max(size, size_of(line))
        left, _, right, _ = box_of([line])
        if abs(base_of(line) - base) < 0.4 * reach and left - reach < piece[-1].right and piece[0].left < right + reach:
            lines[number] = in_order(line + piece)
            return
    after = [n for n, line in enumerate(lines) if base_of(line) < base + size / 2 and line[0].left < piece[-1].right]
    lines.insert(after[-1] + 1 if after else (0 if lines and base_of(lines[0]) > base else len(lines)), piece)


def own_lines(tag: Tag) -> list[Line]:
    lines: list[Line] = []
    for line in tag.lines:
        if lines and abs(base_of(lines[-1]) - base_of(line)) < 0.6 * max(size_of(line), size_of(lines[-1])):
            lines[-1] = in_order(lines[-1] + line)
        else:
            lines.append(line)
    for child in tag.children:
        for piece in own_lines(child) if child.kind in INLINE else ():
            put_in_place(lines, piece)
    return lines


def inner_blocks(tag: Tag) -> list[Tag]:
    """A note or a figure may be inside a link or a span."""
    return [block for child in tag.children for block in (inner_blocks(child) if child.kind in INLINE else [child])]


def flat_lines(tag: Tag) -> list[Line]:
    return own_lines(tag) + [line for child in inner_blocks(tag) for line in flat_lines(child)]


def rows_in(tag: Tag) -> list[Tag]:
    return [row for child in tag.children for row in ([child] if child.kind == "TR" else rows_in(child))]


def table_of(tag: Tag) -> Block | None:
    """A row with merged cells has fewer, so its cells are placed by the rows that have all."""
    found = {
        row.path: {cell.path[-1]: lines for cell in row.children if (lines := flat_lines(cell))} for row in rows_in(tag)
    }
    grid = [row for row in found.values() if row]
    if not grid:
        return None
    width = max(map(max, grid)) + 1
    starts, ends = [1e9] * (width + 1), [0.0] * width
    for index, lines in (cell for row in grid if max(row) == width - 1 for cell in row.items()):
        left, _, right, _ = box_of(lines)
        starts[index], ends[index] = min(starts[index], left), max(ends[index], right)
    table = Block("table", box_of([line for row in grid for lines in row.values() for line in lines]))
    table.paths = [path for path, row in found.items() if row]
    table.columns = list(zip(starts, ends, strict=False))
    for row in grid:
        cells, shift = [""] * width, 0
        for index, lines in row.items():
            left, _, right, _ = box_of(lines)
            while max(row) + shift < width - 1 and left > ends[index + shift] and right > starts[index + shift + 1]:
                shift += 1
            cells[index + shift] = text_of(runs_of(lines))
        table.rows.append(cells)
    return table


def add_repeated_header(table: Block, loose: list[Line]) -> None:
    """A header that is repeated on a later page has no tags. It is taken out of `loose`."""
    left, top, right, _ = table.box
    header: list[Line] = []
    for line in sorted(loose, key=base_of, reverse=True):
        if 0 < top - base_of(line) < 2 * size_of(line) and left - 40 < line[0].left < right + 100:
            header.insert(0, line)
            top = min(top, base_of(line))
    if len({round(line[0].left) for line in header}) < min(2, len(table.columns)):
        return
    cells: list[list[Line]] = [[] for _ in table.columns]
    for line in sorted(header, key=base_of):
        gaps = [max(start - line[-1].right, line[0].left - end) for start, end in table.columns]
        cells[gaps.index(min(gaps))].append(line)
        loose.remove(line)
    table.rows.insert(0, [text_of(runs_of(lines)) for lines in cells])
    table.paths.insert(0, ())


def labelled(tag: Tag, kind: str, depth: int) -> Iterator[Block]:
    label = "".join(text_of(runs_of(child.all_lines())) for child in tag.children if child.kind == "Lbl")
    body = Tag("Div", tag.path, lines=tag.lines, children=[child for child in tag.children if child.kind != "Lbl"])
    for number, block in enumerate(blocks_of(body, depth)):
        if block.kind == "paragraph" and (kind == "note" or not number):
            block.kind, block.level = kind, depth
        if not number:
            block.label, label = block.label or label, ""
        yield block
    if label:
        yield Block("paragraph", runs=[(label, "")])


def blocks_of(tag: Tag, depth: int = 0) -> Iterator[Block]:
    if tag.kind == "Table" and (table := table_of(tag)) and len(table.columns) > 1:
        in_cells = {id(part) for row in tag.walk() if row.kind == "TR" for cell in row.children for part in cell.walk()}
        yield from (block_of("paragraph", part.lines) for part in tag.walk() if part.lines and id(part) not in in_cells)
        yield table
        return
    if tag.kind in ("LI", "Note", "FENote"):
        yield from labelled(tag, "item" if tag.kind == "LI" else "note", depth)
        return
    if tag.kind == "Figure" and (boxes := [box for part in tag.walk() for box in part.boxes]):
        boxes += [box_of(tag.all_lines())] if tag.all_lines() else []
        left, top, right, bottom = zip(*boxes, strict=True)
        yield Block("picture", (min(left), min(top), max(right), max(bottom)), runs_of(flat_lines(tag)))
        return
    if lines := own_lines(tag):
        heading = re.fullmatch(r"H(\d?)|Title", tag.kind)
        block = block_of("heading", lines, int(heading[1] or 1)) if heading else block_of("paragraph", lines)
        block.paths = [tag.path]
        yield block
    for child in inner_blocks(tag):
        yield from blocks_of(child, depth + (child.kind == "L"))
