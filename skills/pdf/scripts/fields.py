"""The fields of a PDF form, which are a tree whose leaves have widgets on the pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from files import entry, members

READ_ONLY, MULTILINE, PASSWORD, RADIO, PUSH, COMBO, EDITABLE, MULTIPLE, COMB = (
    1 << (bit - 1) for bit in (1, 13, 14, 16, 17, 18, 19, 22, 25)
)


@dataclass
class Field:
    form: Any
    lineage: list[Any]  # From the top of the tree down to the field itself.
    widgets: list[Any]

    @property
    def node(self) -> Any:
        return self.lineage[-1]

    @property
    def name(self) -> str:
        return ".".join(str(node["/T"]) for node in self.lineage if "/T" in node)

    @property
    def is_signed(self) -> bool:
        return self.get("/FT") == "/Sig" and self.get("/V") is not None

    @property
    def is_calculated(self) -> bool:
        return any("/C" in entry(node, "/AA", ()) for node in (self.node, *self.widgets))

    def get(self, key: str, default: Any = None, widget: Any = None) -> Any:
        values = (entry(node, key) for node in (widget, *reversed(self.lineage), self.form))
        return next((value for value in values if value is not None), default)

    def has(self, flag: int) -> bool:
        return bool(self.get("/Ff", 0) & flag)

    def options(self) -> dict[str, str]:
        """What is stored for each choice, and what is shown for it."""
        if self.get("/FT") == "/Btn":
            labels = [str(label.get_object()) for label in self.get("/Opt", ())]
            return {
                state: labels[index] if index < len(labels) else state[1:]
                for index, widget in enumerate(self.widgets)
                for state in states_of(widget)
            }
        listed = (option.get_object() for option in self.get("/Opt", ()))
        pairs = (option if isinstance(option, list) else (option, option) for option in listed)
        return {str(stored.get_object()): str(shown.get_object()) for stored, shown in pairs}


def states_of(widget: Any) -> list[str]:
    """Those in which a check box or a radio button is on."""
    looks = entry(entry(widget, "/AP"), "/N", {})
    return [] if "/BBox" in looks else [state for state in looks if state != "/Off"]


def fields_of(root: Any) -> list[Field]:
    form = entry(root, "/AcroForm")

    def below(lineage: list[Any]) -> Iterator[Field]:
        kids = [kid for kid in members(lineage[-1], "/Kids") if not any(kid is node for node in lineage)]
        branches = [kid for kid in kids if "/T" in kid or "/Kids" in kid]
        widgets = [kid for kid in kids if "/T" not in kid and "/Kids" not in kid]
        if widgets or not kids:
            yield Field(form, lineage, widgets or [lineage[-1]])
        for branch in branches:
            yield from below([*lineage, branch])

    return [field for top in members(form, "/Fields") for field in below([top])]
