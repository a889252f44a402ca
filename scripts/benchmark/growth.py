"""Each job at its usual size and at ten times that."""

import json
from collections.abc import Callable, Iterator

from inputs import clauses, write_csv
from race import Bench, Result

Steps = Iterator[tuple[str, list[str]]]


def compare(bench: Bench, what: str, size: int, steps: Callable[[int], Steps]) -> None:
    """The steps of one size run in order, so that one can make the next one's file."""
    results: dict[str, list[Result]] = {}
    for scaled in (size, size * 10):
        for name, command in steps(scaled):
            results.setdefault(name, []).append(bench.best(command))
    for name, (usual, large) in results.items():
        print(f"| {size:,} {what}: {name} | {usual} | {large} | {large.seconds / usual.seconds:.1f}× |", flush=True)


def generate(bench: Bench, path: str, **arguments: object) -> list[str]:
    return bench.quire("office_generate", path=path, overwrite=True, **arguments)


def edit(bench: Bench, path: str, ops: list[dict[str, object]], **arguments: object) -> list[str]:
    """The result goes to new.EXTENSION, so that every run starts from the same file."""
    (bench.folder / "ops.json").write_text(json.dumps(ops))
    out = "new." + path.split(".")[-1]
    return bench.quire("office_edit", path=path, ops_path="ops.json", out=out, overwrite=True, **arguments)


def review(bench: Bench, extension: str) -> Steps:
    yield "check", bench.quire("office_check", path=f"a.{extension}", visual=False)
    yield "diff", bench.quire("office_diff", before=f"a.{extension}", after=f"new.{extension}")
    if extension == "docx":
        yield "redline", bench.quire("office_diff", before="a.docx", after="new.docx", redline="tmp/redline.docx")


def rows(bench: Bench) -> None:
    def steps(size: int) -> Steps:
        write_csv(bench.folder / "a.csv", size)
        yield "write from CSV", generate(bench, "a.xlsx", sheets=[{"name": "Data", "csv": "a.csv"}])
        yield "read to CSV", bench.quire("office_parse", path="a.xlsx", view="csv", out="tmp/a.csv")
        yield "first 50", bench.quire("office_parse", path="a.xlsx", range="A1:J50")
        yield "group", bench.quire("office_query", path="a.xlsx", sql="SELECT sum(count) FROM Data GROUP BY depot")
        yield "insert a row", edit(bench, "a.xlsx", [{"op": "insert_rows", "at": 3}])
        yield "change one cell", edit(bench, "a.xlsx", [{"op": "set_cells", "cells": {"E5000": 1}}])
        yield "check", bench.quire("office_check", path="a.xlsx")
        bench.run(edit(bench, "a.xlsx", [{"op": "insert_rows", "at": 3}, {"op": "set_cells", "cells": {"E5000": 1}}]))
        yield "diff", bench.quire("office_diff", before="a.xlsx", after="new.xlsx")

    compare(bench, "rows", 100_000, steps)


def formulas(bench: Bench) -> None:
    def steps(size: int) -> Steps:
        last = size // 2 + 1
        cells = {"A1": 1, "B1": 0, f"A2:A{last}": {"formula": "A1+1"}, f"B2:B{last}": {"formula": "B1+A2*$A$1"}}
        yield "write", generate(bench, "a.xlsx", ops=[{"op": "set_cells", "cells": cells}], recalc=False)
        yield "recalculate", bench.quire("office_recalc", path="a.xlsx")
        yield "insert a row", edit(bench, "a.xlsx", [{"op": "insert_rows", "at": 3}], recalc=False)
        yield "change an input", edit(bench, "a.xlsx", [{"op": "set_cells", "cells": {"A1": 2}}], recalc=False)
        yield from review(bench, "xlsx")

    compare(bench, "formulas", 20_000, steps)


def pages(bench: Bench) -> None:
    def steps(size: int) -> Steps:
        parts = [f"{'' if at % 20 else f'# Part {at}'}\n\n{text}" for at, text in enumerate(clauses(size * 20))]
        (bench.folder / "a.md").write_text("\n\n".join(parts))
        yield "write", generate(bench, "a.docx", markdown_path="a.md")
        yield "read", bench.quire("office_parse", path="a.docx", out="tmp/a.md")
        ops: list[dict[str, object]] = [{"op": "replace_text", "find": "Part ", "with": "Title "}]
        yield "replace text, tracked", edit(bench, "a.docx", ops, track_changes=True)
        yield from review(bench, "docx")

    compare(bench, "pages", 300, steps)


def write_deck(bench: Bench, size: int) -> list[str]:
    (bench.folder / "a.md").write_text("".join(f"## Theme {at}\n\n- One\n- Two\n\n" for at in range(size)))
    return generate(bench, "a.pptx", markdown_path="a.md")


def slides(bench: Bench) -> None:
    def steps(size: int) -> Steps:
        yield "write", write_deck(bench, size)
        yield "read", bench.quire("office_parse", path="a.pptx", out="tmp/a.md")
        yield "replace text", edit(bench, "a.pptx", [{"op": "replace_text", "find": "One", "with": "First"}])
        yield from review(bench, "pptx")

    compare(bench, "slides", 100, steps)


def batches(bench: Bench) -> None:
    def steps(size: int) -> Steps:
        """The file grows with the batch."""
        lines = range(1, size + 1)
        write_csv(bench.folder / "a.csv", size)
        bench.run(generate(bench, "a.xlsx", sheets=[{"csv": "a.csv"}]))
        yield "set cells", edit(bench, "a.xlsx", [{"op": "set_cells", "cells": {f"K{at}": at}} for at in lines])
        yield (
            "format cells",
            edit(bench, "a.xlsx", [{"op": "format_cells", "range": f"B{at}", "fill": f"#{at:06X}"} for at in lines]),
        )
        yield "append rows", edit(bench, "a.xlsx", [{"op": "append_rows", "rows": [[at, "new"]]} for at in lines])
        yield "merge cells", edit(bench, "a.xlsx", [{"op": "merge_cells", "range": f"K{at}:L{at}"} for at in lines])
        yield (
            "add comments",
            edit(bench, "a.xlsx", [{"op": "add_comment", "cell": f"B{at}", "text": "Seen"} for at in lines]),
        )
        (bench.folder / "a.md").write_text("\n\n".join(f"Line {at}." for at in lines))
        bench.run(generate(bench, "a.docx", markdown_path="a.md"))
        bench.run(bench.quire("office_parse", path="a.docx", view="json", out="tmp/a.json"))
        ids = [block["id"] for block in json.loads((bench.folder / "tmp/a.json").read_text())["blocks"]]
        yield "set paragraphs", edit(bench, "a.docx", [{"op": "set_text", "block": at, "text": "New"} for at in ids])
        yield (
            "insert paragraphs",
            edit(bench, "a.docx", [{"op": "insert", "after": at, "markdown": "New"} for at in ids]),
        )
        bench.run(write_deck(bench, size // 10))
        yield (
            "set titles",
            edit(
                bench,
                "a.pptx",
                [{"op": "set_text", "slide": (at + 9) // 10, "shape": "title", "text": f"{at}"} for at in lines],
            ),
        )

    def searches(size: int) -> Steps:
        """Each of these goes through the whole file, which here stays the same."""
        (bench.folder / "a.md").write_text("\n\n".join(f"Line {at}." for at in range(600)))
        bench.run(generate(bench, "a.docx", markdown_path="a.md"))
        ops: list[dict[str, object]] = [
            {"op": "replace_text", "find": f"Line {at}.", "with": f"Line {at + 600}."} for at in range(size)
        ]
        yield "replace text in 600 paragraphs", edit(bench, "a.docx", ops)

    compare(bench, "operations", 1000, steps)
    compare(bench, "operations", 1000, searches)
