"""Lists a PDF form's fields, or fills them from a JSON object of names and values."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from files import read, save
from pypdf import PdfWriter

KINDS = {"/Tx": "text", "/Btn": "button", "/Ch": "choice", "/Sig": "signature"}


def choices(field: Any) -> list[str]:
    return [str(state[0] if isinstance(state, list) else state) for state in field.get("/_States_", [])]


def stored_value(name: str, field: Any, value: object) -> str:
    allowed = choices(field)
    text = str(value)
    if field.get("/FT") == "/Btn":
        ticked = next((state for state in allowed if state != "/Off"), "/Yes")
        text = (ticked if value else "/Off") if isinstance(value, bool) else "/" + text.removeprefix("/")
    if allowed and text not in allowed:
        sys.exit(f"{name} cannot be {value}. Its choices are: {', '.join(allowed)}")
    return text


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument("values", type=Path, nargs="?")
parser.add_argument("out", type=Path, nargs="?")
arguments = parser.parse_args()
if arguments.values and not arguments.out:
    parser.error("name the file to write, after the values")

reader = read(arguments.file)
fields = {name: field for name, field in (reader.get_fields() or {}).items() if "/FT" in field}
if arguments.values:
    values = json.loads(arguments.values.read_text(encoding="utf-8-sig"))
    if unknown := sorted(set(values) - set(fields)):
        sys.exit(f"No such field: {', '.join(unknown)}. The fields are: {', '.join(fields) or 'none'}")
    writer = PdfWriter(clone_from=reader)
    writer.update_page_form_field_values(None, {key: stored_value(key, fields[key], values[key]) for key in values})
    save(writer, arguments.out)
else:
    listing = {
        name: {"kind": KINDS.get(field["/FT"]), "value": field.get("/V"), "choices": choices(field)}
        for name, field in fields.items()
    }
    print(json.dumps(listing, ensure_ascii=False, default=str))
