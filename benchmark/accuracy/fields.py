"""Precision and recall of the edges to fields, against what a compiler says.

A site is an attribute, a keyword argument, a key of a literal or a pattern, an attribute of a JSX tag, or in Java a
variable's name. The judge says which fields of the corpus it means, if any. Sites that the judge cannot type are not
scored. Precision is the share of our edges at judged sites that go to such a field, and recall is the share of the
sites with a field that have such an edge. Each file in `judges/` says what is a field in its language.

The judges' answers are kept in `truth/`, so scoring needs no compiler. All corpora but hono are downloaded.

    scrapy          2.13.3          pyright 1.1.414
    flask           3.1.2           pyright 1.1.414
    rxjs            7.8.1, src      TypeScript 5.6.3
    hono            28a9c128, src   TypeScript 5.6.3
    gin             1.8.1           go/types of Go 1.26
    java.net.http   JDK 17          javac 17

`--judge` asks the compiler now, about any project: `fields --judge go caddy=FOLDER`. It needs `npm`, `go` or `java`.
"""

import argparse
from pathlib import Path

from benchmark.accuracy import sites
from benchmark.accuracy.judges import JUDGES
from benchmark.accuracy.sites import OUTSIDE, Targets
from benchmark.harness import corpora
from benchmark.harness.scratch import scratch_with_home
from benchmark.harness.tables import print_heading, print_row
from outcrop import Workspace

_USES = ("references", "writes", "calls")
_CORPORA = {
    "scrapy": lambda: corpora.source_of("scrapy", "2.13.3"),
    "flask": lambda: corpora.source_of("flask", "3.1.2"),
    "rxjs": corpora.rxjs,
    "gin": corpora.gin,
    "java.net.http": lambda: corpora.jdk() / "java.net.http",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="*", metavar="NAME[=FOLDER]", default=list(_CORPORA))
    parser.add_argument("--judge", choices=JUDGES, help="ask this language's compiler, instead of reading `truth/`")
    parser.add_argument("--keep", action="store_true", help="write the judge's answers to `truth/`")
    sites.add_list_argument(parser)


def main(options: argparse.Namespace) -> None:
    roots = dict(corpora.locate(argument, _CORPORA) for argument in options.corpora)
    print_heading("Corpus", "Uses of its fields", "Precision", "Recall", "Edges not judged")
    for name, root in roots.items():
        truth = JUDGES[options.judge](root) if options.judge else sites.kept(name, "fields")
        if options.keep:
            sites.keep(name, "fields", truth)
        ours = _ours(root)
        edges = [(site, place) for site, places in ours.items() for place in places]
        judged = [(site, place) for site, place in edges if site in truth]
        wrong = [site for site, place in judged if place not in truth[site]]
        uses = [site for site, places in truth.items() if places != {OUTSIDE}]
        missed = [site for site in uses if truth[site].isdisjoint(ours.get(site, ()))]
        precision = sites.share(len(judged) - len(wrong), len(judged))
        recall = sites.share(len(uses) - len(missed), len(uses))
        print_row(name, f"{len(uses):,}", precision, recall, f"{len(edges) - len(judged):,}")
        if options.list:
            sites.print_sites("wrong", set(wrong), root, truth, ours)
            sites.print_sites("missed", missed, root, truth, ours)


def _ours(root: Path) -> Targets:
    with scratch_with_home(), Workspace.open(root) as workspace:
        graph = workspace.export()
    fields = {node.id for node in graph.nodes if node.kind == "field"}
    return sites.of_edges(graph, [edge for edge in graph.edges if edge.kind in _USES and edge.target in fields])
