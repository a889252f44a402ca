"""Prepares the picture in the file "input" for a package, and writes the result as "output".

upright: a photo, turned as its EXIF data says.
svg: an SVG in the size in which it is to be drawn, after a comment that gives its own size in points.
png: the PDF that LibreOffice made of that, as a PNG without the white of its page.
A picture that cannot be used ends with status 3 and the reason.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NoReturn
from xml.etree import ElementTree

SVG = "http://www.w3.org/2000/svg"
POINTS = {"": 0.75, "px": 0.75, "pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "em": 12}
DRAWN_SIDE = 1000
PIXELS = 1600


def refuse(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(3)


def upright() -> None:
    from PIL import Image, ImageOps

    try:
        picture = Image.open("input")
        turned = ImageOps.exif_transpose(picture) or picture
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        refuse(f"it cannot be decoded: {error}")
    options = {key: turned.info[key] for key in ("icc_profile", "dpi", "exif") if turned.info.get(key)}
    turned.save("output", "PNG" if picture.format == "PNG" else "JPEG", quality=95, **options)


def points(length: str | None) -> float:
    found = re.fullmatch(r"\s*(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*([a-z]*)\s*", length or "")
    return float(found[1]) * POINTS.get(found[2], 0) if found else 0


def require_self_contained(root: ElementTree.Element) -> None:
    for node in root.iter():
        name = node.tag.rpartition("}")[2]
        if name == "script" or any(key.startswith("on") for key in node.attrib):
            refuse("it holds a script")
        styles = " ".join([*node.attrib.values(), (node.text or "") if name == "style" else ""])
        targets = re.findall(r"""(?:url\(|@import\s+(?!url))\s*["']?\s*([^"')\s]+)""", styles)
        targets += [value.strip() for key, value in node.attrib.items() if key.endswith("href") and name != "a"]
        for target in targets:
            if target and not target.startswith(("#", "data:")):
                refuse(f"it needs {target[:80]}, which lies outside it")


def svg() -> None:
    try:
        root = ElementTree.parse("input").getroot()
        view = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()]
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        refuse(f"it is not sound SVG: {error}")
    if root.tag != f"{{{SVG}}}svg":
        refuse(f'its root is not <svg xmlns="{SVG}">')
    require_self_contained(root)
    width, height = points(root.get("width")), points(root.get("height"))
    if len(view) != 4 or min(view[2:]) <= 0:
        view = [0, 0, width / POINTS["px"], height / POINTS["px"]]
    if not all(0 < side < 1e9 for side in view[2:]):
        refuse("it has neither a viewBox nor a width and a height")
    width = width or (height * view[2] / view[3] if height else view[2] * POINTS["px"])
    height = height or width * view[3] / view[2]
    scale = DRAWN_SIDE / max(width, height)
    root.attrib.update(viewBox=" ".join(map(str, view)), width=f"{width * scale}pt", height=f"{height * scale}pt")
    ElementTree.register_namespace("", SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    Path("output").write_bytes(f"<!--{width} {height}-->".encode() + ElementTree.tostring(root))


def png() -> None:
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from="input")
    content = writer.pages[0].get_contents()
    steps = content.operations if content is not None else []
    first = next((index for index, (_, name) in enumerate(steps) if name in (b"f", b"f*")), None)
    # LibreOffice always paints the page before anything else.
    if content is not None and first is not None:
        steps[first] = ([], b"n")
        content.operations = steps
        writer.pages[0].replace_contents(content)
    writer.write("clear.pdf")
    subprocess.run(["pdftocairo", "-png", "-transp", "-singlefile", "-scale-to", str(PIXELS), "clear.pdf"], check=True)
    Path("clear.png").rename("output")


if __name__ == "__main__":
    {"upright": upright, "svg": svg, "png": png}[sys.argv[1]]()
