"""Blocks as text, as Markdown for a reader, and as Markdown that a document is made from."""

import re
from itertools import groupby, pairwise
from string import ascii_lowercase

from blocks import BULLET, Block, Run

COUNTING = [
    list(map(str, range(1, 100))),
    list(ascii_lowercase),
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"],
]
SHIFTED = re.compile(r"(</?su[bp]>)")
SHIFTS = {
    "sup": ("^", "0123456789+-−=(), abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾, ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"),
    "sub": ("_", "0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
ORDINALS = ("st", "nd", "rd", "th")
SYMBOL_BULLET = re.compile("[\uf0b7\uf0a7]")  # Word's bullets, in the private codes of Symbol and Wingdings.


def label_of(block: Block) -> str:
    if block.kind == "note" and block.label:
        return f"[^{block.label}]: "
    return "- " if BULLET.fullmatch(block.label) else f"{block.label} " * bool(block.label)


def as_text(block: Block) -> str:
    if block.kind == "table":
        return "\n".join("\t".join(row) for row in block.rows)
    return label_of(block) + block.text.strip()


def as_cell(text: str) -> str:
    """For a sheet, which has no markup: m², CO₂ and 1st, or x^(a/b) where Unicode has no such letters."""

    def shifted(found: re.Match[str]) -> str:
        sign, plain, moved = SHIFTS[found[1]]
        inner = found[2]
        if inner in ORDINALS or not any(letter.isalnum() for letter in inner):
            return inner
        if set(inner) <= set(plain):
            return inner.translate(str.maketrans(plain, moved))
        return f"{sign}{inner}" if inner.isalnum() else f"{sign}({inner})"

    return SYMBOL_BULLET.sub("•", re.sub(r"<(su[bp])>(.*?)</\1>", shifted, text))


def table_markdown(rows: list[list[str]]) -> str:
    # With no spaces around them, these two signs would be read back as merged cells.
    rows = [[f" {cell} " if cell in ("^", "<") else cell for cell in row] for row in rows]
    return "\n".join(f"|{'|'.join(row)}|" for row in [rows[0], ["-"] * len(rows[0]), *rows[1:]])


def as_markdown(block: Block) -> str:
    if block.kind == "table":
        return table_markdown([[cell.replace("|", "\\|") for cell in row] for row in block.rows])
    if block.kind == "picture":
        return f"[picture{': ' * bool(block.runs)}{block.text}]"
    if block.kind in ("field", "comment"):
        return f"[{f'{block.kind} {block.label}'.strip()}: {block.text}]"
    if block.kind == "heading":
        return f"{'#' * min(block.level + 2, 6)} {as_text(block)}"
    return "  " * (block.level - 1) * (block.kind == "item") + re.sub("^[#|]", r"\\\g<0>", as_text(block))


def page_markdown(blocks: list[Block]) -> str:
    gaps = ["\n" if a.kind == b.kind and a.kind in ("item", "note", "field") else "\n\n" for a, b in pairwise(blocks)]
    return "".join(as_markdown(block) + gap for block, gap in zip(blocks, [*gaps, "\n"], strict=False))


def escaped(text: str) -> str:
    parts = SHIFTED.split(text)
    parts[::2] = [re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts)


def emphasised(runs: list[Run], notes: dict[str, str]) -> str:
    """A raised label of one of the page's notes becomes its mark, and takes it out of `notes`."""
    spaced = [
        (text, runs[at - 1][1] if text == " " and runs[at - 1][1].startswith("*") else style)
        for at, (text, style) in enumerate(runs)
    ]
    made = ""
    for style, group in groupby(spaced, key=lambda run: run[1]):
        text = "".join(run[0] for run in group)
        if style == "sup" and text in notes:
            made += f"[^{notes.pop(text)}]"
        elif style in ("sup", "sub"):
            made += f"<{style}>{escaped(text)}</{style}>"
        elif style and (words := re.fullmatch(r"(\W*)([^\W_](?:.*[^\W_])?)(\W*)", text)):
            made += f"{escaped(words[1])}{style}{escaped(words[2])}{style}{escaped(words[3])}"
        else:
            made += escaped(text)
    return made.strip()


def item_start(block: Block, counts: list[int]) -> str:
    """An item is numbered by Word only where that gives the number which it has. `counts` follows the open levels."""
    depth = min(block.level, len(counts) + 1)
    before = counts[depth - 1] if depth <= len(counts) else 0
    if BULLET.fullmatch(block.label) or not block.label:
        counts[depth - 1 :] = [0]
        return "    " * (depth - 1) + "- "
    first = int(block.label[:-1]) if depth == 1 and not before and re.fullmatch(r"[1-9]\d?\.", block.label) else 0
    number = first or before + 1
    if depth <= len(COUNTING) and block.label == "".join(COUNTING[depth - 1][number - 1 : number]) + ".":
        counts[depth - 1 :] = [number]
        return "    " * (depth - 1) + f"{number}. "
    counts.clear()
    return escaped(block.label) + " "


def document_markdown(pages: list[list[Block]]) -> str:
    """A picture's label is the name of its file."""
    made: list[str] = []
    counts: list[int] = []
    definitions: list[str] = []
    levels: list[int] = []  # Of the open headings, so that none is skipped.
    for number, blocks in enumerate(pages):
        notes = {
            block.label: f"{number}-{at}" for at, block in enumerate(blocks) if block.kind == "note" and block.label
        }
        for at, block in enumerate(blocks):
            if block.kind == "note" and block.label and block.label not in notes:
                definitions.append(f"[^{number}-{at}]: {emphasised(block.runs, {})}")
                continue
            if block.kind != "item":
                counts.clear()
            if block.kind == "table":
                made.append(table_markdown([[escaped(cell) for cell in row] for row in block.rows]))
            elif block.kind == "picture":
                made.append(f"![{escaped(block.text[:200])}]({block.label})")
            elif block.kind == "heading":
                levels = [level for level in levels if level < block.level] + [block.level]
                made.append(f"{'#' * len(levels)} {escaped(as_text(block))}")
            elif block.kind == "item":
                made.append(item_start(block, counts) + emphasised(block.runs, notes))
            else:
                label = f"{block.label or block.kind}:" if block.kind in ("field", "comment") else block.label
                made.append(f"{escaped(label)} {emphasised(block.runs, notes)}".strip())
    return "\n\n".join(made + definitions)
