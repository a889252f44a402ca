"""Gives each page only the resources that it draws. Many programs list all of a file's pictures on every page."""

import re
from typing import Any

from files import Reader, entry, members, put
from pypdf.generic import DictionaryObject, NameObject, StreamObject

PRUNED = ("/XObject", "/Pattern", "/Shading", "/Font", "/ExtGState", "/Properties")


def names_in(content: bytes) -> set[bytes]:
    found = set(re.findall(rb"/[^\0\s/\[\]<>(){}%]*", content))
    return {re.sub(rb"#([0-9a-fA-F]{2})", lambda code: bytes([int(code[1], 16)]), name) for name in found}


def is_named(key: str, names: set[bytes]) -> bool:
    """pypdf guesses the encoding of a name that is not ASCII, so such a one is taken to be used."""
    return not key.isascii() or key.encode() in names


def drawings_of(resource: Any) -> list[Any]:
    """The streams by which a resource draws: a form's or a pattern's own, a soft mask's, or a font's glyphs."""
    if isinstance(resource, StreamObject):
        return [resource] if "/BBox" in resource else []
    if not isinstance(resource, dict):
        return []
    if isinstance(mask := entry(resource, "/SMask"), dict):
        return [mask["/G"]]
    return [glyph.get_object() for glyph in entry(resource, "/CharProcs", {}).values()]


def prune(holder: Any, streams: list[Any], seen: set[int]) -> None:
    """`streams` draw with the resources of `holder`, unless they have their own."""
    if id(holder) in seen or "/Resources" not in holder:
        return
    seen.add(id(holder))
    resources = entry(holder, "/Resources", {})
    listed = {kind: entry(resources, kind, {}) for kind in PRUNED if kind in resources}
    kept = {kind: DictionaryObject() for kind in listed}
    while streams:
        names = names_in(streams.pop().get_data())
        for kind, all_of_kind in listed.items():
            for key in [key for key in all_of_kind if key not in kept[kind] and is_named(key, names)]:
                kept[kind][key] = all_of_kind.raw_get(key)
                resource = all_of_kind[key]
                for drawing in drawings_of(resource):
                    owner = drawing if "/Resources" in drawing else resource
                    if "/Resources" in owner:
                        prune(owner, drawings_of(owner), seen)
                    else:
                        streams.append(drawing)
    put(holder, Resources=DictionaryObject({**resources, **{NameObject(kind): kept[kind] for kind in kept}}))


def prune_resources(reader: Reader) -> None:
    seen: set[int] = set()
    for page in reader.pages:
        contents = entry(page, "/Contents")
        prune(page, [contents] if isinstance(contents, StreamObject) else members(page, "/Contents"), seen)
        for note in members(page, "/Annots"):
            for look in (each.get_object() for each in entry(note, "/AP", {}).values()):
                states = [look] if "/BBox" in look else [state.get_object() for state in look.values()]
                for state in (state for state in states if isinstance(state, StreamObject)):
                    prune(state, [state], seen)
            note.pop("/DR", None)
    form = entry(reader.root_object, "/AcroForm")
    if fonts := entry(entry(form, "/DR"), "/Font"):
        put(form, DR=put(DictionaryObject(), Font=fonts))
