"""What a page holds: words in their places, rules, pictures and tags, as MuPDF or Tesseract finds them."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

Box = tuple[float, float, float, float]
ELEMENT = re.compile(r"<(/?)(struct|line|font)\b([^>]*)>((?:\s*<char [^>]*>)*)")
DRAWING = re.compile(r"<(/?)(struct|vector|image)\b([^>]*)>")
CHARACTER = re.compile(r'quad="(\S+) (\S+) (\S+) (\S+) [^"]*" x="([^"]+)" y="([^"]+)"[^>]*? c="([^"]*)"')
LINE = re.compile(r'<line bbox="([^"]+)"[^>]* dir="([^"]+)"')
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
    path: tuple[int, ...] = ()  # Its place among its parent's children, after its parent's path.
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
    turns: int = 0  # By how many right angles, anticlockwise, all was turned to make the text upright.
    root: Tag = field(default_factory=lambda: Tag("Page"))
    rules: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    aslant: list[Line] = field(default_factory=list)  # Text with no tag that runs another way, such as a watermark.


def turned(box: Box, turns: int, width: float, height: float) -> Box:
    """The width and height are the page's, after the turn."""
    left, top, right, bottom = box
    if turns == 1:
        return top, height - right, bottom, height - left
    if turns == 2:
        return width - right, height - bottom, width - left, height - top
    return (width - bottom, left, width - top, right) if turns else box


def turns_of(direction: str) -> int | None:
    x, y = map(float, direction.split())
    return next((turns for turns, part in enumerate((x, y, -x, -y)) if part > 0.995), None)


def box_from(text: str) -> Box:
    left, top, right, bottom = map(float, text.split())
    return left, top, right, bottom


def size_of(line: Line) -> float:
    """That of most of its letters."""
    sizes = {word.size for word in line}
    return (
        max(sizes, key=lambda size: sum(len(word.text) for word in line if word.size == size))
        if len(sizes) > 1
        else sizes.pop()
    )


def base_of(line: Line) -> float:
    return max(line, key=lambda word: word.size).base


def box_of(lines: list[Line]) -> Box:
    words = [word for line in lines for word in line]
    top, bottom = min(word.base - word.size for word in words), max(word.base + word.size / 4 for word in words)
    return min(word.left for word in words), top, max(word.right for word in words), bottom


def in_order(line: Line) -> Line:
    """Words that run from right to left stay as MuPDF ordered them."""
    return line if any(RIGHT_TO_LEFT.search(word.text) for word in line) else sorted(line, key=lambda word: word.left)


def sides_of(*corners: str) -> Box:
    x, y, other_x, other_y = map(float, corners)
    return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


def words_of(characters: str, font: dict[str, str], page: Page) -> Line:
    name, size = font.get("name", "").lower(), float(font.get("size", 10)) or 10
    style = "**" * ("bold" in name or "black" in name) + "*" * ("italic" in name or "oblique" in name)
    words: Line = []
    word = None
    for left, top, right, end, x, base, character in CHARACTER.findall(characters):
        if page.turns:
            left, _, right, _ = turned(sides_of(left, top, right, end), page.turns, page.width, page.height)
            base = turned(sides_of(x, base, x, base), page.turns, page.width, page.height)[1]
        letter = html.unescape(character) if len(character) > 1 else character
        if letter.isspace() or letter < " ":
            word = None
        elif word and float(left) - word.right < size / 5:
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
    return [
        (left, top, right, top),
        (left, bottom, right, bottom),
        (left, top, left, bottom),
        (right, top, right, bottom),
    ]


def blank_page(xml: str) -> Page:
    lengths: Counter[int] = Counter()
    for text, direction in LINE.findall(xml):
        left, top, right, bottom = box_from(text)
        lengths[turns_of(direction) or 0] += round(max(right - left, bottom - top))
    turns = lengths.most_common(1)[0][0] if lengths else 0
    given = dict(ATTRIBUTE.findall(xml[: xml.index(">")]))
    width, height = float(given["width"]), float(given["height"])
    return Page(height, width, turns) if turns % 2 else Page(width, height, turns)


def read_page(xml: str) -> Page:
    page = blank_page(xml)
    open_tags = [page.root]
    line: Line = []
    slant = None
    for is_end, name, rest, characters in ELEMENT.findall(xml):
        given = {} if is_end else dict(ATTRIBUTE.findall(rest))
        tag = open_tags[-1]
        if name == "font" and slant and characters:
            text = html.unescape("".join(found[-1] for found in CHARACTER.findall(characters)))
            size = float(given.get("size", 10)) or 10
            line = [Word("".join(word.text for word in line) + text, slant[0], slant[2], slant[3], size)]
        elif name == "font":
            line += words_of(characters, given, page) if characters else []
        elif name == "line" and is_end:
            if line and line[0].text.strip():
                (page.aslant if slant and tag is page.root else tag.lines).append(line)
            line = []
        elif name == "struct" and is_end:
            open_tags.pop()
        elif name == "struct":
            tag.children.append(Tag(given.get("std", ""), (*tag.path, int(given.get("idx", 0)))))
            open_tags.append(tag.children[-1])
        elif not is_end:
            box = turned(box_from(given["bbox"]), page.turns, page.width, page.height)
            slant = None if turns_of(given["dir"]) == page.turns else box
    return page


def add_drawings(page: Page, xml: str) -> Page:
    tags = {tag.path: tag for tag in page.root.walk()}
    path: tuple[int, ...] = ()
    for is_end, name, rest in DRAWING.findall(xml):
        given = dict(ATTRIBUTE.findall(rest))
        if name == "struct":
            path = path[:-1] if is_end else (*path, int(given.get("idx", 0)))
        elif not is_end:
            box = turned(box_from(given["bbox"]), page.turns, page.width, page.height)
            tags.get(path, page.root).boxes.append(box)
            page.rules += edges_of(box) if name == "vector" else []
            page.pictures += [box] if name == "image" else []
    return page


def read_pages(text: str, drawings: str) -> Iterator[Page]:
    """From mutool's structured text. It has an element to a letter, so a pattern is much faster than a parser."""
    return map(add_drawings, map(read_page, text.split("<page ")[1:]), drawings.split("<page ")[1:])


def confidence_of(table: str) -> float:
    """Tesseract's, from 0 to 100. It reads a page on its side too, but then the words are taller than wide."""
    words = [row for row in (row.split("\t") for row in table.splitlines()[1:]) if len(row[-1].strip()) > 2]
    return sum(float(row[10]) for row in words if int(row[8]) > int(row[9])) / max(len(words), 1)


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
