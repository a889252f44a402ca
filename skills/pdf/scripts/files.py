"""Opening and saving PDF files, for the other scripts."""

import io
import sys
from pathlib import Path
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.errors import PyPdfError
from pypdf.generic import NameObject, NullObject


class Reader(PdfReader):  # type: ignore[misc]
    """An object whose number is in `left_out` reads as null, so no copy can reach it by any way."""

    left_out: frozenset[int] = frozenset()

    def get_object(self, reference: Any) -> Any:
        number = reference if isinstance(reference, int) else reference.idnum
        return NullObject() if number in self.left_out else super().get_object(reference)


def entry(holder: Any, key: str, default: Any = None) -> Any:
    """A dictionary's value, followed to its object. Null counts as missing."""
    value = holder[key] if holder and key in holder else None
    return default if value is None or isinstance(value, NullObject) else value


def members(holder: Any, key: str) -> list[Any]:
    """The dictionaries of an array."""
    return [found for each in entry(holder, key, ()) if isinstance(found := each.get_object(), dict)]


def put(holder: Any, **values: Any) -> Any:
    holder.update({NameObject("/" + key): value for key, value in values.items()})
    return holder


def read(path: Path) -> Reader:
    try:
        reader = Reader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            sys.exit(f"{path} needs a password. Ask for a copy without one.")
        if entry(reader.root_object, "/NeedsRendering") == True:  # noqa: E712, since pypdf's false is truthy
            sys.exit(f"{path} is an XFA form, whose pages only Adobe Reader can make. Ask for it printed to PDF.")
        if not reader.pages:
            sys.exit(f"{path} has no pages.")
        return reader
    except (OSError, PyPdfError) as error:
        sys.exit(f"{path} cannot be read as a PDF: {error}")


def refuse_existing(path: Path) -> None:
    if path.exists():
        sys.exit(f"{path} exists. Choose another name.")


def save(writer: PdfWriter, path: Path) -> None:
    """A writer keeps the objects that nothing names any more, such as an old value. A copy of it does not."""
    whole, content = io.BytesIO(), io.BytesIO()
    writer.write(whole)
    copy = PdfWriter(clone_from=PdfReader(whole))
    copy.pdf_header = writer.pdf_header
    copy.write(content)
    refuse_existing(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.getvalue())
    print(f"{path}: {len(writer.pages)} page(s)")
