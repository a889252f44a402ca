"""Draws a field's text, so that every viewer and printer shows all of it, in any script."""

import functools
import re
import subprocess
import sys
from typing import Any

from fields import COMB, MULTILINE, Field
from files import entry, put
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, FloatObject, NameObject

DOTS = 8  # For each point, in text that is measured or drawn as a picture.
PADDING, LEADING, USUAL_SIZE, SMALLEST_SIZE = 2, 1.15, 12, 5
# The standard fonts of PDF, and the installed fonts that have their widths.
FAMILIES = {"Helvetica": "Liberation Sans", "Times-Roman": "Liberation Serif", "Courier": "Liberation Mono"}


def is_western(text: str) -> bool:
    return text.encode("cp1252", "ignore").decode("cp1252") == text


@functools.cache
def font_file(family: str, letters: str) -> tuple[str, int] | None:
    codes = " ".join(f"{ord(letter):x}" for letter in letters)
    command = ["fc-match", "-f", "%{file}\n%{index}\n%{charset}", f"{family}:charset={codes}"]
    path, index, ranges = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\n")
    spans = [[int(end, 16) for end in span.split("-")] for span in ranges.split()]
    has_all = all(any(span[0] <= ord(letter) <= span[-1] for span in spans) for letter in letters)
    return (path, int(index)) if has_all else None


def wrapped(text: str, font: Any, width: float) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        # Chinese and Japanese break between any two letters.
        for word in re.findall(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+\s*|\s+", paragraph):
            if lines[-1] and font.getlength((lines[-1] + word).rstrip()) > width * DOTS:
                lines.append("")
            lines[-1] += word
    return [line.rstrip() for line in lines]


def fitted(field: Field, text: str, family: str, size: float, width: float, height: float) -> tuple[Any, list[str]]:
    """The font, at the largest size up to `size` that shows all the text, and the lines."""
    found = font_file(FAMILIES[family], "" if is_western(text) else "".join(sorted(set(text) - {"\n"})))
    if not found:
        sys.exit(f"{field.name}: no font has all the letters of {text!r}. Write it in one script.")
    while True:
        font = ImageFont.truetype(found[0], size * DOTS, found[1])
        lines = wrapped(text, font, width) if field.has(MULTILINE) else text.split("\n")
        is_narrow = field.has(COMB) or max(font.getlength(line) for line in lines) <= width * DOTS
        if is_narrow and size * (1 + LEADING * (len(lines) - 1)) <= max(height, SMALLEST_SIZE):
            return font, lines
        if size <= SMALLEST_SIZE:
            sys.exit(f"{field.name}: the text does not fit its box, even at {SMALLEST_SIZE} points. Shorten it.")
        size = max(size - 0.25, SMALLEST_SIZE)


def lettering(text: str, font: Any, x: float, y: float) -> bytes:
    """Text that the standard fonts lack is a stencil, which Pillow shapes. The field's value stays text."""
    if is_western(text):
        return f"BT /F {font.size / DOTS:f} Tf {x:f} {y:f} Td <{text.encode('cp1252').hex()}> Tj ET\n".encode()
    left, top, right, bottom = (round(edge) for edge in font.getbbox(text, anchor="ls"))
    stencil = Image.new("1", (right - left + 1, bottom - top + 1), 1)
    ImageDraw.Draw(stencil).text((-left, -top), text, 0, font, anchor="ls")
    width, height = stencil.size
    return (
        f"q {width / DOTS:f} 0 0 {height / DOTS:f} {x + left / DOTS:f} {y - (bottom + 1) / DOTS:f} cm\n"
        f"BI /W {width} /H {height} /IM true /F /AHx ID {stencil.tobytes().hex()}> EI Q\n"
    ).encode()


def frame(widget: Any, width: float, height: float) -> bytes:
    """The ground and the border."""
    drawn, border = "", entry(widget, "/BS")
    thickness = entry(border, "/W", 1)
    if ground := entry(entry(widget, "/MK"), "/BG"):
        drawn += f"{colour(ground)} 0 0 {width:f} {height:f} re f\n"
    if thickness and (line := entry(entry(widget, "/MK"), "/BC")):
        half = thickness / 2
        box = f"{half:f} {half:f} {width - thickness:f} {height - thickness:f} re"
        path = f"0 {half:f} m {width:f} {half:f} l" if entry(border, "/S") == "/U" else box
        drawn += f"{colour(line).upper()} {thickness:f} w {path} S\n"
    return f"q {drawn} Q\n".encode()


def colour(parts: list[float]) -> str:
    return " ".join(f"{part:f}" for part in parts) + {1: " g", 3: " rg"}.get(len(parts), " k")


def numbers(*values: float) -> Any:
    return ArrayObject(map(FloatObject, values))


def size_of(widget: Any) -> tuple[float, float]:
    """As its text runs."""
    left, bottom, right, top = (float(edge.get_object()) for edge in entry(widget, "/Rect", numbers(0, 0, 0, 0)))
    width, height = abs(right - left), abs(top - bottom)
    return (height, width) if quarter_turns(widget) % 2 else (width, height)


def quarter_turns(widget: Any) -> int:
    return int(entry(entry(widget, "/MK"), "/R", 0)) // 90 % 4


def look_of(writer: PdfWriter, widget: Any, content: bytes, family: str = "Helvetica") -> Any:
    cosine, sine = ((1, 0), (0, 1), (-1, 0), (0, -1))[quarter_turns(widget)]
    look = DecodedStreamObject()
    look.set_data(frame(widget, *size_of(widget)) + content)
    names = {"Type": "Font", "Subtype": "Type1", "BaseFont": family, "Encoding": "WinAnsiEncoding"}
    standard = put(DictionaryObject(), **{key: NameObject("/" + name) for key, name in names.items()})
    put(
        look,
        Subtype=NameObject("/Form"),
        BBox=numbers(0, 0, *size_of(widget)),
        Matrix=numbers(cosine, sine, -sine, cosine, 0, 0),
        Resources=put(DictionaryObject(), Font=put(DictionaryObject(), F=standard)),
    )
    return writer._add_object(look.flate_encode())


def draw_tick(writer: PdfWriter, widget: Any) -> None:
    """For a check box that has no looks of its own."""
    width, height = size_of(widget)
    tick = f"q {width:f} 0 0 {height:f} 0 0 cm 0 G .12 w .2 .5 m .4 .25 l .8 .8 l S Q".encode()
    looks = put(DictionaryObject(), Yes=look_of(writer, widget, tick), Off=look_of(writer, widget, b""))
    put(widget, AP=put(DictionaryObject(), N=looks))


def draw(writer: PdfWriter, field: Field, widget: Any, text: str) -> None:
    width, height = size_of(widget)
    if not width or not height:
        return
    style = str(field.get("/DA", "", widget))
    named = re.search(r"(/\S+)\s+([\d.]+)\s+Tf", style)
    ink = re.search(r"(?:[\d.]+\s+)+(?:g|rg|k)\b", style)
    face = str(entry(entry(entry(field.get("/DR"), "/Font"), named[1] if named else ""), "/BaseFont", ""))
    family = "Courier" if "Courier" in face else "Times-Roman" if "Times" in face else "Helvetica"
    room = width - 2 * PADDING
    font, lines = fitted(field, text, family, (named and float(named[2])) or USUAL_SIZE, room, height - PADDING)
    size = font.size / DOTS
    is_from_top = field.has(MULTILINE) or len(lines) > 1
    baseline = height - PADDING / 2 - 0.8 * size if is_from_top else height / 2 - 0.3 * size
    share = field.get("/Q", 0, widget) / 2
    content = f"/Tx BMC q {ink[0] if ink else '0 g'}\n".encode()
    if field.has(COMB) and (cells := field.get("/MaxLen")):
        for cell, letter in enumerate(text, int((cells - len(text)) * share)):
            content += lettering(
                letter, font, (cell + 0.5) * width / cells - font.getlength(letter) / DOTS / 2, baseline
            )
    else:
        for index, line in enumerate(lines):
            x = PADDING + (room - font.getlength(line) / DOTS) * share
            content += lettering(line, font, x, baseline - index * size * LEADING)
    put(widget, AP=put(DictionaryObject(), N=look_of(writer, widget, content + b"Q EMC", family)))
