"""Lists a PDF form's fields, or fills them from a JSON object of names and values."""

import argparse
import json
import sys
import unicodedata
from pathlib import Path
from typing import Any

from appearance import draw, draw_tick
from fields import EDITABLE, MULTILINE, MULTIPLE, PASSWORD, PUSH, RADIO, READ_ONLY, Field, fields_of, states_of
from files import entry, put, read, save
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, NameObject, TextStringObject

KINDS = {"/Tx": "text", "/Btn": "button", "/Ch": "choice", "/Sig": "signature"}


def described(field: Field) -> dict[str, Any]:
    options, is_button = field.options(), field.get("/FT") == "/Btn"
    listed = {
        "kind": KINDS[field.get("/FT")],
        "value": "signed" if field.is_signed else field.get("/V"),
        "choices": [*options, "/Off"] if is_button else [*options],
    }
    more = {
        "label": field.get("/TU"),
        "shown_as": {stored: shown for stored, shown in options.items() if shown != stored[is_button:]},
        "max_length": field.get("/MaxLen"),
        "calculated": field.is_calculated,
        "read_only": field.has(READ_ONLY) and not field.is_calculated,
    }
    return listed | {key: value for key, value in more.items() if value}


def chosen(field: Field, value: Any) -> str:
    """A choice, named by what is stored for it or by what is shown."""
    options, is_button = field.options(), field.get("/FT") == "/Btn"
    stored = [each for each in options if each == value or (is_button and each[1:] == value)]
    shown = [each for each in options if options[each] == value]
    if len({*stored, *shown}) > 1 and not (is_button and value in options):
        sys.exit(f"{field.name}: {value} names two choices. Name it the other way, from {json.dumps(options)}")
    if not stored and not shown and not (field.has(EDITABLE) and isinstance(value, str)):
        sys.exit(f"{field.name} cannot be {value}. Its choices are: {', '.join(options)}")
    return str((stored or shown or [value])[0])


def set_button(field: Field, value: Any) -> None:
    options = list(field.options())
    if value is True and len(options) > 1:
        sys.exit(f"{field.name} is one of several, so true does not say which. Its choices are: {', '.join(options)}")
    is_off = value in (False, None, "", "Off", "/Off")
    state = "/Off" if is_off else chosen(field, options[0] if value is True and options else value)
    put(field.node, V=NameObject(state))
    for widget in field.widgets:
        put(widget, AS=NameObject(state if state in states_of(widget) else "/Off"))


def set_choice(field: Field, value: Any) -> None:
    values = [chosen(field, each) for each in (value if isinstance(value, list) else [value] if value else [])]
    if len(values) > 1 and not field.has(MULTIPLE):
        sys.exit(f"{field.name} takes one choice. Give one of: {', '.join(field.options())}")
    field.node.pop("/I", None)
    put(field.node, V=ArrayObject(map(TextStringObject, values)) if values[1:] else TextStringObject("".join(values)))


def set_text(field: Field, value: Any) -> None:
    if not isinstance(value, str | None):
        sys.exit(f"{field.name} takes text, not {json.dumps(value)}. Give it in quotes, as it is to be shown.")
    lines = unicodedata.normalize("NFC", value or "").splitlines()
    text = "\r".join(lines)
    if len(lines) > 1 and not field.has(MULTILINE):
        sys.exit(f"{field.name} has one line. Give the text without line breaks.")
    if len(text) > (field.get("/MaxLen") or len(text)):
        sys.exit(f"{field.name} takes {field.get('/MaxLen')} characters, not {len(text)}. Shorten it.")
    field.node.pop("/RV", None)
    put(field.node, V=TextStringObject(text))


def shown_text(field: Field) -> str:
    value, options = field.get("/V", ""), field.options()
    values = [str(each.get_object()) for each in value] if isinstance(value, list) else [str(value)]
    text = "\n".join(line for each in values for line in options.get(each, each).expandtabs(4).splitlines())
    return "*" * len(text) if field.has(PASSWORD) else text


def refuse_unfillable(fields: list[Field], values: dict[str, Any]) -> None:
    names = dict.fromkeys(field.name for field in fields)
    if unknown := sorted(set(values) - set(names)):
        sys.exit(f"No such field: {', '.join(unknown)}. The fields are: {', '.join(names) or 'none'}")
    if any(field.is_signed for field in fields):
        sys.exit("The form is signed, and filling it would break the signature. Fill in an unsigned copy.")
    if stale := [field.name for field in fields if field.is_calculated and field.name not in values]:
        sys.exit(f"The form's scripts, which do not run here, calculate {', '.join(stale)}. Give their values too.")
    for field in (field for field in fields if field.name in values):
        if field.get("/FT") == "/Sig" or (field.has(READ_ONLY) and not field.is_calculated):
            sys.exit(f"{field.name} is {'read-only' if field.has(READ_ONLY) else 'a signature'}. Leave it out.")


def fillable(root: Any) -> list[Field]:
    return [field for field in fields_of(root) if field.get("/FT") in KINDS and not field.has(PUSH)]


def fill(writer: PdfWriter, values: dict[str, Any]) -> None:
    root = writer.root_object
    fields, form = fillable(root), entry(root, "/AcroForm", {})
    refuse_unfillable(fields, values)
    # Adobe Reader would show the XFA copy of the form with its old values, and object to the grant of rights.
    form.pop("/XFA", None)
    root.pop("/Perms", None)
    # A viewer that is asked to draw the fields itself leaves out the letters that the form's fonts lack.
    was_undrawn = form.pop("/NeedAppearances", None) == True  # noqa: E712, since pypdf's false is truthy
    for field in fields:
        kind, is_given = field.get("/FT"), field.name in values
        for widget in field.widgets:
            if kind == "/Btn" and not field.has(RADIO) and not states_of(widget) and (is_given or was_undrawn):
                draw_tick(writer, widget)
                put(widget, AS=NameObject("/Yes" if field.get("/V") == "/Yes" else "/Off"))
        if is_given:
            {"/Btn": set_button, "/Ch": set_choice, "/Tx": set_text}[kind](field, values[field.name])
        for widget in field.widgets:
            if kind in ("/Tx", "/Ch") and (is_given or was_undrawn):
                draw(writer, field, widget, shown_text(field))


def read_values(path: Path) -> dict[str, Any]:
    """Numbers stay as they are typed, so 12.50 keeps its zero."""
    try:
        values = json.loads(path.read_bytes(), parse_float=str, parse_int=str)
    except (OSError, ValueError) as error:
        sys.exit(f"{path} cannot be read as JSON: {error}")
    if not isinstance(values, dict):
        sys.exit(f"{path} must hold one object, of names and values.")
    return values


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument("values", type=Path, nargs="?")
parser.add_argument("out", type=Path, nargs="?")
arguments = parser.parse_args()
if arguments.values and not arguments.out:
    parser.error("name the file to write, after the values")

reader = read(arguments.file)
if arguments.values:
    filled = PdfWriter(clone_from=reader)
    filled.pdf_header = reader.pdf_header
    fill(filled, read_values(arguments.values))
    save(filled, arguments.out)
else:
    listing = {field.name: described(field) for field in fillable(reader.root_object)}
    print(json.dumps(listing, ensure_ascii=False, default=str))
