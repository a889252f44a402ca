"""The jobs that need LibreOffice. The peer is soffice with a fresh profile, run in the same sandbox."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import growth
from race import RUNS, Bench, Result, report

PEER = """
profile=$(mktemp -d)
/usr/lib/libreoffice/program/soffice --headless "-env:UserInstallation=file://$profile" \\
    --convert-to "$2" --outdir /tmp "$1"
if [ "$2" = pdf ]; then pdftoppm -png -r 100 -singlefile /tmp/*.pdf theirs; else cp "/tmp/$1" theirs.xlsx; fi
"""
# Every run gets a file of its own, so that none is answered from the cache.
MAKE_FILES = f"""
import openpyxl, pptx
for number in range({2 * RUNS + 1}):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Results", "Sales rose\\nCosts fell"
    deck.core_properties.revision = number + 1
    deck.save(f"{{number}}.pptx")
    book = openpyxl.Workbook()
    for row in range(1, 1001):
        book.active.append([row, f"=A{{row}}*1.5", f"=SUM(B$1:B{{row}})"])
    book.save(f"{{number}}.xlsx")
"""
SAME_PIXELS = """
from PIL import Image
ours, theirs = (Image.open(path).convert("RGB") for path in ("%s", "theirs.png"))
print(ours.size == theirs.size and ours.tobytes() == theirs.tobytes())
"""
SAME_VALUES = """
import openpyxl
ours, theirs = (list(openpyxl.load_workbook(path, data_only=True).active.values) for path in ("1.xlsx", "theirs.xlsx"))
print(ours == theirs and ours[-1][-1] == 750750)
"""


def render_in_a_server(bench: Bench, paths: list[str]) -> Result:
    """The fastest of calls that follow one another with no pause. The first one starts LibreOffice."""
    command = [bench.program, "--root", ".", "--state", "../state", "serve"]
    with subprocess.Popen(command, cwd=bench.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def request(method: str, **params: object) -> tuple[float, str]:
            assert server.stdin and server.stdout
            start = time.perf_counter()
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
            server.stdin.flush()
            reply = server.stdout.readline()
            return time.perf_counter() - start, reply

        request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench"})
        calls = [request("tools/call", name="office_render", arguments={"path": path, "dpi": 100}) for path in paths]
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
    seconds, reply = min(calls)
    return Result(seconds, int(peak) // 1024, reply)


def libreoffice(bench: Bench) -> None:
    def check(code: str) -> bool:
        return bench.run([sys.executable, "-c", code]).output == "True\n"

    def peer(path: str, to: str) -> Result:
        return bench.best(bench.quire("work_exec", file="sh", args=["peer.sh", path, to]))

    (bench.folder / "peer.sh").write_text(PEER)
    bench.run([sys.executable, "-c", MAKE_FILES])
    decks, name = [f"{number}.pptx" for number in range(2 * RUNS + 1)], "soffice, then pdftoppm"
    theirs = peer(decks[0], "pdf")
    ours = render_in_a_server(bench, decks[RUNS:])
    agree = all(check(SAME_PIXELS % f"tmp/render/{deck}-1.png") for deck in decks[RUNS:])
    report("render a slide, in a running server", ours, name, theirs, agree)

    ours = bench.best(*(bench.quire("office_render", path=deck, dpi=100) for deck in decks[:RUNS]))
    report("render a slide, from cold", ours, name, theirs, check(SAME_PIXELS % "tmp/render/0.pptx-1.png"))

    ours = bench.best(bench.quire("office_render", path=decks[0], dpi=100))
    report("render it again, unchanged", ours, name, theirs, check(SAME_PIXELS % "tmp/render/0.pptx-1.png"))

    theirs = peer("0.xlsx", "xlsx")
    ours = bench.best(*(bench.quire("office_recalc", path=f"{number + 1}.xlsx") for number in range(RUNS)))
    report("recalculate 2,000 formulas, from cold", ours, "soffice", theirs, check(SAME_VALUES))


def one_slide(bench: Bench) -> None:
    """The cache is too small to keep a conversion."""
    config = bench.folder.parent / "no-cache.toml"
    config.write_text("[limits]\ncache_bytes = 1\n")

    def steps(size: int) -> growth.Steps:
        bench.run(growth.write_deck(bench, size))
        program, *words = bench.quire("office_render", path="a.pptx", pages=size // 2, dpi=100)
        yield "render one, from cold", [program, "--config", str(config), *words]

    growth.compare(bench, "slides", 100, steps)
