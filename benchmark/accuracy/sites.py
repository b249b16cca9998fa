"""Sites and their targets: the form in which a judge's answers and our edges are kept and compared.

A site is a name on a line, and a target is the line of a declaration. As text, each pair is a row with tabs:

    shop/pay.py    6    total    shop/cart.py    12
"""

import argparse
import csv
import gzip
import linecache
from collections.abc import Iterable
from pathlib import Path

from benchmark import BenchmarkError
from outcrop.operations.export import ExportedEdge, ExportResult

Site = tuple[str, int, str]
Place = tuple[str, int]
Targets = dict[Site, set[Place]]

OUTSIDE: Place = ("-", 0)
"""The target of a site that the judge resolves to something which is not being measured, such as a library's name."""

_TRUTH = Path(__file__).with_name("truth")
_HEADING = ("path", "line", "name", "target_path", "target_line")


def parse(rows: Iterable[str]) -> Targets:
    targets: Targets = {}
    for path, line, name, target, target_line in csv.reader(rows, delimiter="\t"):
        targets.setdefault((path, int(line), name), set()).add((target, int(target_line)))
    return targets


def kept(corpus: str, measurement: str) -> Targets:
    """Return the truth that is kept in `truth/`."""
    file = _TRUTH / f"{corpus}.{measurement}.tsv.gz"
    if not file.exists():
        raise BenchmarkError(f"No truth about the {measurement} of {corpus} is kept in {_TRUTH}.")
    return parse(gzip.decompress(file.read_bytes()).decode().splitlines()[1:])


def keep(corpus: str, measurement: str, truth: Targets) -> None:
    rows = sorted((*site, *place) for site, places in truth.items() for place in places)
    text = "".join("\t".join(map(str, row)) + "\n" for row in [_HEADING, *rows])
    (_TRUTH / f"{corpus}.{measurement}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def of_edges(graph: ExportResult, edges: Iterable[ExportedEdge]) -> Targets:
    places = {node.id: (node.path, node.line) for node in graph.nodes}
    targets: Targets = {}
    for edge in edges:
        path, _ = places[edge.source]
        targets.setdefault((path, edge.line, edge.name), set()).add(places[edge.target])
    return targets


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f}" if whole else "-"


def add_list_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="print each site that is wrong or missed")


def print_sites(label: str, sites: Iterable[Site], root: Path, truth: Targets, ours: Targets) -> None:
    """Print a line for each site, with both answers and its source."""
    for site in sorted(sites):
        path, line, name = site
        source = linecache.getline(str(root / path), line).strip()
        answers = f"judge {_written(truth[site])}; ours {_written(ours.get(site, set()))}"
        print(f"{label} {path}:{line} {name}: {answers}: {source[:120]}")


def _written(places: set[Place]) -> str:
    return " ".join(f"{path}:{line}" for path, line in sorted(places - {OUTSIDE})[:3]) or "none"
