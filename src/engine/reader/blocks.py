"""Paragraphs, headings, list items and tables, and the text that lines make when they are joined."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from words import Box, Line, base_of, box_of, size_of

Run = tuple[str, str]  # Text and its style, which is "sup", "sub" or a word's own.
Span = tuple[float, float]
BREAK = "\ufdd0"  # For a hyphen at the end of a line, until mend_hyphens knows what it is.
BULLET = re.compile("[-*•◦▪▫■□●○‣·–—➢►✓\ue000-\uf8ff]")
NUMBER = re.compile(r"\(?(\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\d{1,2}(\.\d{1,2})+\.?")
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


@dataclass(eq=False)
class Block:
    kind: str  # paragraph, heading, item, note, table, picture, field or comment
    box: Box = (0, 0, 0, 0)
    runs: list[Run] = field(default_factory=list)
    size: float = 0
    level: int = 0
    label: str = ""
    rows: list[list[str]] = field(default_factory=list)  # A paragraph has one, if it could be a table's last.
    columns: list[Span] = field(default_factory=list)
    paths: list[tuple[int, ...]] = field(default_factory=list)  # Of its tag, or for a table of its rows' tags.
    is_margin: bool = False
    repeats: str = ""  # What later pages have of a header or footer.

    @property
    def text(self) -> str:
        return text_of(self.runs)


def text_of(runs: Iterable[Run]) -> str:
    """What is raised keeps its mark, or 10 to the 6th would read as 106."""
    return "".join(f"<{style}>{text}</{style}>" if style in ("sup", "sub") else text for text, style in runs)


def extend(runs: list[Run], more: list[Run]) -> None:
    """Goes on after the end of a line."""
    if runs and more:
        last, style = runs[-1]
        if last.endswith("\xad"):
            runs[-1] = last[:-1], style
        elif re.fullmatch(r"[^\W\d]-", last[-2:]) and more[0][0][:1].islower():
            runs[-1] = last[:-1] + BREAK, style
        elif not re.search(r"\w-$", last[-2:]) and not UNSPACED.match(last[-1:] + more[0][0][:1]):
            runs.append((" ", ""))
    runs += more


def runs_of(lines: list[Line]) -> list[Run]:
    runs: list[Run] = []
    for line in lines:
        own: list[Run] = []
        size, base = max(word.size for word in line), base_of(line)
        for before, word in zip([None, *line], line, strict=False):
            if before and not -size / 2 < word.left - before.right < size / 9:
                own.append((" ", ""))
            shift = (word.base - base) / size if word.size < 0.85 * size else 0
            own.append((word.text, word.style if abs(shift) < 0.1 else ("sup" if shift < 0 else "sub")))
        extend(runs, own)
    return runs


def block_of(kind: str, lines: list[Line], level: int = 0, label: str = "") -> Block:
    return Block(kind, box_of(lines), runs_of(lines), size_of(max(lines, key=len)), level, label)


def mend_hyphens(text: str) -> str:
    """A hyphen at the end of a line goes if the word is found whole elsewhere. Else it may belong to the word."""
    if BREAK not in text:
        return text
    known = set(re.findall(r"\w+(?:-\w+)*", text.lower()))

    def mend(found: re.Match[str]) -> str:
        first, second = found[1].lower(), found[2].lower()
        return found[1] + ("" if first + second in known and f"{first}-{second}" not in known else "-")

    return re.sub(rf"\b(\w+){BREAK}(?=(\w+))", mend, text).replace(BREAK, "-")


def continues(before: Block, after: Block) -> bool:
    """Whether the end of a column or of a page has cut one paragraph in two."""
    if before.kind not in ("paragraph", "item", "heading") or after.kind not in ("paragraph", "item", "heading"):
        return False
    if before.paths and after.paths:
        return before.paths == after.paths
    if before.kind == "heading" or after.kind != "paragraph" or abs(before.size - after.size) > 0.5:
        return False
    is_open = not before.text.rstrip("\"'”’)").endswith((".", ":", "!", "?", ";", "</sup>", "。"))
    return is_open and (after.text[:1].islower() or len(before.text) > 80)
