"""What every call costs: the time to start, and the bytes that an agent must read."""

import json
import re
import subprocess
import time

from inputs import clauses, write_csv
from race import Bench

STARTS = 200
DUMPS = {
    "xlsx": """
import openpyxl
for sheet in openpyxl.load_workbook("a.xlsx"):
    print("##", sheet.title)
    for number, row in enumerate(sheet.values):
        print("|", " | ".join(map(str, row)), "|" + ("" if number else "\\n|" + " --- |" * len(row)))
""",
    "docx": """
import docx
for paragraph in docx.Document("a.docx").paragraphs:
    print("# " * paragraph.style.name.startswith("Heading") + paragraph.text, end="\\n\\n")
""",
    "pptx": """
import pptx
for number, slide in enumerate(pptx.Presentation("a.pptx").slides, 1):
    print(f"## Slide {number}\\n# {slide.shapes.title.text}")
    print(*(f"- {line.text}" for line in slide.placeholders[1].text_frame.paragraphs), sep="\\n", end="\\n\\n")
""",
}


def make_files(bench: Bench, size: int) -> None:
    write_csv(bench.folder / "a.csv", size * 10)
    slides = [{"title": f"Theme {at}", "bullets": ["Sales rose in every depot", "Costs held"]} for at in range(size)]
    text = "\n\n".join(f"# Part {at}\n\n{clause}" for at, clause in enumerate(clauses(size)))
    bench.run(bench.quire("office_generate", path="a.xlsx", sheets=[{"name": "Data", "csv": "a.csv"}]))
    bench.run(bench.quire("office_generate", path="a.docx", markdown=text))
    bench.run(bench.quire("office_generate", path="a.pptx", slides=slides))


def shortest_run(bench: Bench, command: list[str]) -> float:
    times = []
    for _ in range(STARTS):
        start = time.perf_counter()
        subprocess.run(command, cwd=bench.folder, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def start_up(bench: Bench) -> None:
    make_files(bench, 3)
    needed = re.findall(r"NEEDED\s+(\S+)", bench.run(["objdump", "-p", bench.program]).output)
    (bench.folder / "empty.c").write_text("int main(void) { return 0; }")
    bench.run(["cc", "-o", "empty", "empty.c", "-Wl,--no-as-needed", *(f"-l:{name}" for name in needed)])
    for extension in DUMPS:
        ours = shortest_run(bench, bench.quire("office_parse", path=f"a.{extension}"))
        empty = shortest_run(bench, ["./empty"])
        print(f"| {extension} | {ours:.1f} ms | {empty:.1f} ms | {ours / empty:.2f}× |", flush=True)


def tokens(bench: Bench) -> None:
    make_files(bench, 30)
    names = {"xlsx": "300 rows of 10 columns", "docx": "30 headings and paragraphs", "pptx": "30 slides"}
    for extension, code in DUMPS.items():
        result = json.loads(bench.run(bench.quire("office_parse", path=f"a.{extension}")).output)
        assert "next_cursor" not in result
        ours, plain = len(result["content"].encode()), len(bench.python(code).output.encode())
        print(f"| {names[extension]} | {ours:,} bytes | {plain:,} bytes | {ours / plain:.2f}× |", flush=True)
    start = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench"}}
    requests = [{"id": 1, "method": "initialize", "params": start}, {"id": 2, "method": "tools/list"}]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in requests)
    serve = [bench.program, "--root", ".", "--state", "../state", "serve"]
    listed = subprocess.run(serve, cwd=bench.folder, input=lines.encode(), capture_output=True, check=True).stdout
    print(f"| the tool list | {len(listed.splitlines()[-1]):,} bytes | | |")
