"""A table from rows of text that stand in columns."""

import re
from itertools import pairwise

from blocks import NUMBER, Block, Run, Span, extend, runs_of, text_of
from words import Box, Line, base_of, box_of, size_of

Row = list[Line]  # The pieces of text on one baseline, with wide gaps between them.
AMOUNT = re.compile(r"(?:EUR|USD|GBP|CHF)?[\W_]*\d[\W\d_]*(?:CR|DR|Cr|Dr|EUR|USD|GBP|CHF)?")


def span_of(piece: Line) -> Span:
    return min(word.left for word in piece), max(word.right for word in piece)


def columns_of(rows: list[Row]) -> list[Span]:
    """From the fullest rows first. A piece that spans two of their columns joins none."""
    columns: list[Span] = []
    for row in sorted(rows, key=len, reverse=True):
        for left, right in map(span_of, row):
            met = [column for column in columns if column[0] < right and left < column[1]]
            if len(met) < 2:
                columns = [column for column in columns if column not in met]
                columns.append((min([left] + [each[0] for each in met]), max([right] + [each[1] for each in met])))
    return sorted(columns)


def column_of(columns: list[Span], piece: Line) -> int:
    left = span_of(piece)[0]
    return next((number for number, column in enumerate(columns) if left < column[1]), len(columns) - 1)


def under_their_headings(columns: list[Span], rows: list[Row]) -> list[Span]:
    """A heading on the left and its amounts on the right, or the like, are one column."""
    headed = {column_of(columns, piece) for piece in rows[0]}
    filled = {column_of(columns, piece) for row in rows[1:] for piece in row}
    for number in sorted(headed - filled):
        for other in (number + 1, number - 1):
            if other in filled - headed:
                low, high = sorted((number, other))
                joined = [*columns[:low], (columns[low][0], columns[high][1]), *columns[high + 1 :]]
                return under_their_headings(joined, rows)
    return columns


def is_wrapped(above: list[list[Run]], cells: list[list[Run]], is_ruled: bool, is_close: bool) -> bool:
    """Whether a line of text only goes on with the row above. Two amounts in one column are two rows."""
    texts = [(text_of(old), text_of(new)) for old, new in zip(above, cells, strict=True) if new]
    if any(AMOUNT.fullmatch(old) and AMOUNT.fullmatch(new) for old, new in texts):
        return False
    if is_ruled:
        return True
    is_words = all(old and (len(texts) == 1 or not AMOUNT.fullmatch(new)) for old, new in texts)
    return is_close and is_words and (not cells[0] or texts[0][1][:1].islower() and len(texts) < sum(map(bool, above)))


def cells_of(row: Row, columns: list[Span]) -> list[list[Run]]:
    cells: list[list[Run]] = [[] for _ in columns]
    for piece in row:
        extend(cells[column_of(columns, piece)], runs_of([piece]))
    return cells


def has_figure(cells: list[list[Run]]) -> bool:
    """The first two columns may have a date and a reference."""
    return any(AMOUNT.fullmatch(text_of(cell)) for cell in cells[2:])


def table_of(rows: list[Row], rules: list[Box]) -> Block:
    columns = under_their_headings(columns_of(rows), rows)
    box = box_of([piece for row in rows for piece in row])
    middle = (columns[0][0] + columns[0][1]) / 2
    heights = [top for left, top, right, bottom in rules if bottom - top < 3 and left <= middle <= right]
    bases = [base_of(row[0]) for row in rows]
    is_parted = [any(above < height < below for height in heights) for above, below in pairwise(bases)]
    is_ruled = sum(is_parted) >= max(2, len(rows) / 6)
    lines = [cells_of(row, columns) for row in rows]
    # Some statements have the date on an entry's first line, and the amount on its last.
    ends_in_amount = not is_ruled and any(
        above[0] and not has_figure(above) and not below[0] and has_figure(below)
        for above, below in pairwise(lines[1:])
    )
    grid: list[list[list[Run]]] = []
    for number, cells in enumerate(lines):
        is_close = bases[number] - bases[number - 1] < 1.6 * size_of(rows[number][0])
        if ends_in_amount:
            goes_on = len(grid) > 1 and is_close and not cells[0] and not has_figure(grid[-1])
        else:
            goes_on = bool(grid) and is_wrapped(grid[-1], cells, is_ruled, is_close)
        if goes_on and not is_parted[number - 1]:
            for old, new in zip(grid[-1], cells, strict=True):
                extend(old, new)
        else:
            grid.append(cells)
    return Block("table", box, rows=[[text_of(cell) for cell in cells] for cells in grid], columns=columns)


def has_amount(row: Row) -> bool:
    return any(AMOUNT.fullmatch(text_of(runs_of([piece]))) for piece in row)


def header_after(rows: list[Row]) -> int:
    """Where a table's header is, if an address or the like stands close above it; else 0."""
    most = max(map(len, rows))
    for at, row in enumerate(rows[:12]):
        if len(row) >= most:
            return at if most > 2 and not has_amount(row) and any(map(has_amount, rows[at + 1 : at + 4])) else 0
    return 0


def table_length(rows: list[Row], start: int) -> int:
    """How many rows from `start` on make a table; 0 for none. A lone piece belongs to it if it keeps to one column."""
    if len(rows[start]) < 2:
        return 0
    end = taken = start + 1
    while end < len(rows):
        gap = (base_of(rows[end][0]) - base_of(rows[end - 1][0])) / size_of(rows[end][0])
        if gap > 3.2 or end - taken > 6:
            break
        if len(rows[end]) > 1:
            taken = end + 1
        else:
            left, right = span_of(rows[end][0])
            columns = columns_of(rows[max(start, taken - 10) : taken])
            if sum(column[0] < right and left < column[1] for column in columns) != 1:
                break
            word = rows[end][0][0].text
            starts_text = left < columns[0][1] and (word[:1].isupper() or bool(NUMBER.fullmatch(word)))
            taken += taken == end and gap < 1.5 and not starts_text
        end += 1
    taken = start + header_after(rows[start:taken]) if header_after(rows[start:taken]) else taken
    return taken - start if sum(len(row) > 1 for row in rows[start:taken]) > 1 else 0
