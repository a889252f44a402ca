"""What a page holds: words in their places, rules, pictures and tags, as MuPDF or Tesseract finds them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

Box = tuple[float, float, float, float]
ELEMENT = re.compile(r"<(/?)(page|struct|line|font|vector|image)\b([^>]*)>((?:\s*<char [^>]*>)*)")
CHARACTER = re.compile(r'quad="(\S+) \S+ (\S+) [^"]*" x="\S+" y="([^"]+)"[^>]*? c="([^"]*)"')
ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    base: float
    size: float
    style: str = ""  # Its Markdown marks: "**", "*" or both.


Line = list[Word]


@dataclass
class Tag:
    kind: str
    index: int = 0
    lines: list[Line] = field(default_factory=list)
    children: list["Tag"] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)

    def walk(self) -> Iterator["Tag"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def all_lines(self) -> list[Line]:
        return [line for tag in self.walk() for line in tag.lines]


@dataclass
class Page:
    width: float
    height: float
    root: Tag = field(default_factory=lambda: Tag("Page"))
    rules: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)


def size_of(line: Line) -> float:
    return max(line, key=lambda word: len(word.text)).size


def base_of(line: Line) -> float:
    return max(line, key=lambda word: word.size).base


def box_of(lines: list[Line]) -> Box:
    words = [word for line in lines for word in line]
    top, bottom = min(word.base - word.size for word in words), max(word.base + word.size / 4 for word in words)
    return min(word.left for word in words), top, max(word.right for word in words), bottom


def in_order(line: Line) -> Line:
    """Words that run from right to left stay as MuPDF ordered them."""
    return line if any(RIGHT_TO_LEFT.search(word.text) for word in line) else sorted(line, key=lambda word: word.left)


def words_of(characters: str, font: dict[str, str]) -> Line:
    name, size = font.get("name", "").lower(), float(font.get("size", 10)) or 10
    style = "**" * ("bold" in name or "black" in name) + "*" * ("italic" in name or "oblique" in name)
    words: Line = []
    word = None
    for left, right, base, character in CHARACTER.findall(characters):
        letter = html.unescape(character) if len(character) > 1 else character
        if letter.isspace() or not letter:
            word = None
        elif word and float(left) - word.right < size:
            word.text += letter
            word.right = max(word.right, float(right))
        else:
            word = Word(letter, float(left), float(right), float(base), size, style)
            words.append(word)
    return words


def edges_of(box: Box) -> list[Box]:
    """A thin shape is a rule. A cell that is drawn as a box has four."""
    left, top, right, bottom = box
    if min(right - left, bottom - top) < 3:
        return [box]
    return [(left, top, right, top), (left, bottom, right, bottom), (left, top, left, bottom), (right, top, right, bottom)]


def read_pages(xml: str) -> Iterator[Page]:
    """From mutool's structured text. A pattern reads it several times as fast as a parser, with an element to a letter."""
    page = Page(0, 0)
    open_tags: list[Tag] = []
    line: Line = []
    for is_end, name, rest, characters in ELEMENT.findall(xml):
        given = {} if is_end else dict(ATTRIBUTE.findall(rest))
        if name == "font":
            line += words_of(characters, given) if characters else []
        elif name == "line":
            open_tags[-1].lines += [line] if line else []
            line = []
        elif name == "struct" and is_end:
            open_tags.pop()
        elif name == "struct":
            open_tags[-1].children.append(Tag(given.get("std", ""), int(given.get("idx", 0))))
            open_tags.append(open_tags[-1].children[-1])
        elif name == "page" and is_end:
            yield page
        elif name == "page":
            page = Page(float(given["width"]), float(given["height"]))
            open_tags = [page.root]
        elif not is_end:
            left, top, right, bottom = map(float, given["bbox"].split())
            open_tags[-1].boxes.append((left, top, right, bottom))
            page.rules += edges_of((left, top, right, bottom)) if name == "vector" else []
            page.pictures += [(left, top, right, bottom)] if name == "image" else []


def read_recognised(table: str, dpi: int) -> list[Line]:
    """From Tesseract's TSV. A word gets the height and the foot of its line, which its own letters do not show."""
    lines: list[Line] = []
    scale, size, base = 72 / dpi, 0.0, 0.0
    for row in table.splitlines()[1:]:
        level, *_, left, top, width, height, _, text = row.split("\t")
        if level == "4":
            size, base = int(height) * scale * 1.1, (int(top) + int(height)) * scale
            lines.append([])
        elif level == "5" and text.strip(" |"):
            lines[-1].append(Word(text, int(left) * scale, (int(left) + int(width)) * scale, base, size))
    sizes = sorted(word.size for line in lines for word in line)
    for word in (word for line in lines for word in line):
        word.size = word.size if word.size > 1.4 * sizes[len(sizes) // 2] else sizes[len(sizes) // 2]
    return [line for line in lines if line]
