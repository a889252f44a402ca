"""Times whole processes against each other."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

RUNS = 5
# A command is not run again once it has used this long.
SECONDS_FOR_RUNS = 4


@dataclass
class Result:
    seconds: float
    mebibytes: int
    output: str

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.mebibytes} MiB"


@dataclass
class Bench:
    program: str
    folder: Path

    def quire(self, tool: str, root: str = ".", /, **arguments: object) -> list[str]:
        return [self.program, "--root", root, "--state", "../state", "call", tool, json.dumps(arguments)]

    def run(self, command: list[str]) -> Result:
        usage = self.folder.parent / "usage"
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", usage, *command], cwd=self.folder, capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{str(command)[:300]} failed: {done.stdout}{done.stderr}")
        return Result(seconds, int(usage.read_text()) // 1024, done.stdout)

    def best(self, *commands: list[str]) -> Result:
        """The fastest of a few runs, which take the commands in turn."""
        results: list[Result] = []
        while len(results) < RUNS and sum(result.seconds for result in results) < SECONDS_FOR_RUNS:
            results.append(self.run(commands[len(results) % len(commands)]))
        return min(results, key=lambda result: result.seconds)

    def python(self, code: str) -> Result:
        return self.best([sys.executable, "-c", code])


def report(job: str, ours: Result, peer: str, theirs: Result, agree: bool) -> None:
    if not agree:
        sys.exit(f"{job}: quire and {peer} disagree:\n{ours.output[:500]}\n{theirs.output[:500]}")
    print(f"| {job} | {ours} | {peer} | {theirs} | {theirs.seconds / ours.seconds:.2f}× |", flush=True)
