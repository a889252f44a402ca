"""Opening and saving PDF files, for the other scripts."""

import io
import sys
from pathlib import Path

from pypdf import PdfReader, PdfWriter
from pypdf.errors import PyPdfError


def read(path: Path) -> PdfReader:
    try:
        reader = PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            sys.exit(f"{path} needs a password. Ask for a copy without one.")
        return reader
    except (OSError, PyPdfError) as error:
        sys.exit(f"{path} cannot be read as a PDF: {error}")


def write_new(path: Path, content: bytes) -> None:
    if path.exists():
        sys.exit(f"{path} exists. Choose another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def save(writer: PdfWriter, path: Path) -> None:
    content = io.BytesIO()
    writer.write(content)
    write_new(path, content.getvalue())
    print(f"{path}: {len(writer.pages)} page(s)")
