"""Seeded content that several of the benchmark's jobs use."""

import csv
import random
from pathlib import Path


def write_csv(path: Path, length: int) -> None:
    pick = random.Random(7)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "depot", "client", "article", "count", "rate", "rebate", "amount", "mass", "state"])
        for number in range(1, length):
            count, rate = pick.randrange(1, 60), pick.randrange(100, 99999) / 100
            names = [f"Depot {pick.randrange(6)}", f"Client {pick.randrange(40000)}", f"Article {pick.randrange(800)}"]
            amounts = [count, rate, pick.randrange(4) / 20, round(count * rate, 2), round(pick.random() * 80, 9)]
            rows.writerow([number, *names, *amounts, pick.choice(["sent", "held", "lost"])])


def clauses(count: int) -> list[str]:
    """Twenty fill a page."""
    pick = random.Random(7)
    return [f"Clause {pick.random()} binds both of the parties. " * 6 for _ in range(count)]
