"""Copies pages into a new PDF, with their links, bookmarks, fields and layers, and with nothing of the other pages."""

from collections.abc import Iterable, Sequence
from typing import Any

from fields import Field, fields_of
from files import Reader, entry, members, put
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, Fit, NameObject, TextStringObject


def numbers_of(objects: Iterable[Any]) -> set[int]:
    return {each.indirect_reference.idnum for each in objects if getattr(each, "indirect_reference", None)}


def references(objects: Iterable[Any]) -> Any:
    return ArrayObject(getattr(each, "indirect_reference", None) or each for each in objects)


def make_picture(signature: Field) -> None:
    """Takes a signature out of the form, and leaves what it shows as a stamp."""
    holder, key = (signature.lineage[-2], "Kids") if signature.lineage[1:] else (signature.form, "Fields")
    put(holder, **{key: references(each for each in members(holder, "/" + key) if each is not signature.node)})
    for widget in signature.widgets:
        for name in set(widget) - {"/Type", "/Rect", "/AP", "/F"}:
            del widget[name]
        put(widget, Subtype=NameObject("/Stamp"))


class Source:
    """A file whose pages are copied. It is changed in memory only."""

    def __init__(self, reader: Reader, label: str) -> None:
        self.reader, self.label = reader, label
        self.fields = fields_of(reader.root_object)
        self.outline = reader.outline
        self.notes = [members(page, "/Annots") for page in reader.pages]
        self.places = {page.indirect_reference.idnum: index for index, page in enumerate(reader.pages)}
        self.form = entry(reader.root_object, "/AcroForm")
        reader.root_object.pop("/AcroForm", None)
        self.spell_out_links()
        for field in (field for field in self.fields if field.is_signed):
            print(f"{label}: the digital signature {field.name} holds for that file alone. Only its picture is copied.")
            make_picture(field)

    def spell_out_links(self) -> None:
        """Two files may give one name to different places."""
        named = self.reader.named_destinations
        for note in (note for notes in self.notes for note in notes if entry(note, "/Subtype") == "/Link"):
            if entry(entry(note, "/A"), "/S") == "/GoTo":
                put(note, Dest=note.pop("/A").get_object()["/D"])
            if (target := entry(note, "/Dest")) is not None and not isinstance(target, list):
                found = named.get(target.decode("latin-1") if isinstance(target, bytes) else target)
                put(note, Dest=found.dest_array if found else target)

    def objects_outside(self, pages: Sequence[int]) -> frozenset[int]:
        inside = numbers_of(note for index in pages for note in self.notes[index])
        placed = numbers_of(note for notes in self.notes for note in notes)
        is_whole = len(pages) == len(self.notes)
        kept = [field for field in self.fields if is_whole or numbers_of(field.widgets) & inside]
        inside |= numbers_of(node for field in kept for node in field.lineage)
        of_fields = numbers_of(node for field in self.fields for node in field.lineage)
        inside |= numbers_of(self.reader.pages[index] for index in pages)
        return frozenset((placed | of_fields | set(self.places)) - inside)

    def copy(self, writer: PdfWriter, pages: Sequence[int], title: str | None = None) -> None:
        reader, first = self.reader, len(writer.pages)
        reader.left_out = self.objects_outside(pages)
        for index in pages:
            put(reader.pages[index], Annots=references(self.notes[index]))
        writer.append(reader, pages=list(pages), import_outline=False, excluded_fields=["/B"])
        parent = writer.add_outline_item(title, first) if title else None
        self.copy_outline(writer, self.outline, parent, {index: at for at, index in enumerate(pages, first)})
        self.copy_form(writer)
        self.copy_layers(writer)
        writer.pdf_header = max(writer.pdf_header, reader.pdf_header)
        reader.left_out = frozenset()

    def copy_outline(self, writer: PdfWriter, items: list[Any], parent: Any, moved: dict[int, int]) -> None:
        latest = parent
        for item in items:
            if isinstance(item, list):
                self.copy_outline(writer, item, latest, moved)
                continue
            page, *fit = item.dest_array
            index = self.places.get(getattr(page, "idnum", 0))
            latest = parent
            if index in moved or (index is None and len(moved) == len(self.places)):
                page = None if index is None else moved[index]
                latest = writer.add_outline_item(item.title or "", page, parent, fit=Fit(fit[0], tuple(fit[1:])))
                if entry(action := entry(item.node, "/A"), "/S") == "/URI":
                    put(latest.get_object(), A=action.clone(writer))

    def copy_form(self, writer: PdfWriter) -> None:
        form = self.form
        if not (tops := [top.clone(writer) for top in members(form, "/Fields")]):
            return
        joined = writer.root_object.setdefault(NameObject("/AcroForm"), put(DictionaryObject(), Fields=ArrayObject()))
        taken = {entry(top, "/T") for top in members(joined, "/Fields")}
        own = {entry(top, "/T") for top in tops}
        for top in tops:
            # Fields of one name are one field, with one value.
            if (name := entry(top, "/T")) and name in taken:
                others = (f"{name}_{count}" for count in range(2, len(taken | own) + 3))
                put(top, T=TextStringObject(next(other for other in others if other not in taken | own)))
                own.add(top["/T"])
                print(f"{self.label}: the field {name} is now {top['/T']}, since an earlier file has that name.")
            top.update({key: form[key] for key in form if key in ("/DA", "/Q") and key not in top})
            drop_missing_kids(top)
        joined["/Fields"].extend(references(tops))
        if order := [field.clone(writer) for field in members(form, "/CO")]:
            joined.setdefault(NameObject("/CO"), ArrayObject()).extend(references(order))
        if entry(form, "/NeedAppearances") == True:  # noqa: E712, since pypdf's false is truthy
            put(joined, NeedAppearances=form["/NeedAppearances"])
        fonts = joined.setdefault(NameObject("/DR"), put(DictionaryObject(), Font=DictionaryObject()))["/Font"]
        for name, font in entry(entry(form, "/DR"), "/Font", {}).items():
            fonts.setdefault(name, font.clone(writer))

    def copy_layers(self, writer: PdfWriter) -> None:
        """A layer that the file does not list as off is shown."""
        layers = entry(self.reader.root_object, "/OCProperties")
        if not (groups := members(layers, "/OCGs")):
            return
        shown = entry(layers, "/D", {})
        on, off = (numbers_of(members(shown, key)) for key in ("/ON", "/OFF"))
        off = numbers_of(groups) - on if entry(shown, "/BaseState") == "/OFF" else off
        empty = put(DictionaryObject(), OCGs=ArrayObject(), D=DictionaryObject())
        joined = writer.root_object.setdefault(NameObject("/OCProperties"), empty)
        joined["/OCGs"].extend(references(group.clone(writer) for group in groups))
        lists = {key: entry(shown, key, ()) for key in ("/Order", "/AS", "/RBGroups", "/Locked")}
        lists["/OFF"] = references(group for group in groups if numbers_of([group]) & off)
        for key, listed in lists.items():
            joined["/D"].setdefault(NameObject(key), ArrayObject()).extend(each.clone(writer) for each in listed)


def drop_missing_kids(node: Any) -> None:
    if "/Kids" in node:
        kids = members(node, "/Kids")
        put(node, Kids=references(kids))
        for kid in kids:
            drop_missing_kids(kid)
