"""Our reading of DOT, against what Graphviz draws."""

import json
import random
import re
import subprocess

import pytest

from imsets import InputError, parse_graph
from imsets.graphs.marked import MarkedGraph
from tests.formats.test_drawing import needs_graphviz

# Each vertex, with the ways to spell it.
SPELLINGS = {
    "ab": ["ab", '"ab"', '"a" + "b"', "<ab>", '"a\\\nb"', '<a>+"b"'],
    "-1.5": ["-1.5", '"-1.5"'],
    ".5": [".5", "<.5>"],
    "7": ["7", '"7"'],
    "07": ["07"],
    "größe": ["größe", '"größe"'],
    "node": ['"node"', "<node>"],
    "subgraphs": ["subgraphs"],
    'x "y"': ['"x \\"y\\""', '<x "y">'],
    "// {": ['"// {"'],
    "<i>z</i>": ["<<i>z</i>>", '"<i>z</i>"'],
}
ATTRIBUTES = {
    "dir": ["forward", "back", "both", "both", "none", '""', '"bo" + "th"', "<back>"],
    "arrowhead": ["normal", "odot", "none", "vee", "onormal", '""'],
    "arrowtail": ["normal", "odot", "none", '""'],
    "style": ["invis", '"bold, invis"', "dashed", "solid", '""'],
    "color": ["red", '"#ff0000"'],
    "weight": ["2"],
}
GAPS = [" "] * 8 + ["\n", "\t", "\r\n", "/* a -> b */", " // c -> d\n", "\n# e -> f\n"]


class Writer:
    """Random texts that use the whole of the grammar."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.names = self.rng.sample(sorted(SPELLINGS), 6)
        self.prefers_html = self.rng.random() < 0.3
        self.arrow = self.rng.choice(["->", "->", "--"])

    def join(self, *words):
        return "".join(word + self.rng.choice(GAPS) for word in words)

    def spelling(self, name):
        """Some versions of Graphviz tell <a> from "a", so a text keeps to one sort for each name."""
        sorts = [[word for word in SPELLINGS[name] if word.endswith(">") is is_html] for is_html in (False, True)]
        return self.rng.choice((self.prefers_html and sorts[1]) or sorts[0])

    def keyword(self, word):
        return self.rng.choice([word, word, word.upper(), word.title()])

    def attributes(self, **more):
        choices = ATTRIBUTES | more
        keys = self.rng.sample(sorted(choices), self.rng.randint(0, 3))
        pairs = [
            self.join(key, "=", self.rng.choice(choices[key]), self.rng.choice([",", ";", "", "]["])) for key in keys
        ]
        return self.join("[", *pairs, "]")

    def end(self, depth):
        if depth < 3 and self.rng.random() < 0.25:
            title = self.rng.choice([[], ["subgraph"], ["Subgraph", "s"], ["subgraph", '"s"'], ["subgraph", "<t>"]])
            return self.join(*title, self.body(depth + 1, self.rng.randint(0, 2)))
        names = self.rng.sample(self.names, self.rng.choice([1, 1, 1, 2]))
        return ", ".join(self.spelling(name) + self.rng.choice(["", "", "", ":n", ":c:s"]) for name in names)

    def statement(self, depth):
        kind = self.rng.choice(["edge", "edge", "edge", "chain", "node", "node", "default", "other"])
        if kind == "default":
            return self.join(self.keyword("edge"), self.attributes())
        if kind == "other":
            return self.rng.choice(["rankdir = LR", "graph [nodesep=.5]", "NODE [shape=box]", '"dir" = both'])
        ends = [self.end(depth) for _ in range({"node": 1, "edge": 2, "chain": 3}[kind])]
        return self.join(f" {self.arrow} ".join(ends), "" if kind == "node" else self.attributes(key=["k", "j"]))

    def body(self, depth, length):
        return self.join("{", *(self.statement(depth) + self.rng.choice([";", " "]) for _ in range(length)), "}")

    def graph(self):
        words = ["strict"] * (self.rng.random() < 0.4) + ["digraph" if self.arrow == "->" else "graph"]
        name = self.rng.choice(["", "G", '"a" + "b"', "<G>", "-1"])
        return self.join(*map(self.keyword, words), name, self.body(0, self.rng.randint(1, 5)))


def drawn(texts):
    """Return the nodes of each picture, and its visible edges with the shapes at their ends."""
    options = ["-Tjson", "-Kneato", "-Gmaxiter=1", "-Nlabel=x"]
    output = subprocess.run(["dot", *options], input="\n".join(texts).encode(), capture_output=True, check=True).stdout
    for document in re.split(r"(?m)^(?=\{)", output.decode())[1:]:
        picture = json.loads(document)
        names = {node["_gvid"]: node["name"] for node in picture.get("objects", [])[picture["_subgraph_cnt"] :]}

        def mark(strokes):
            shapes = {stroke["op"].lower() for stroke in strokes}
            return "circle" if "e" in shapes else "arrow" if "p" in shapes else "tail"

        edges = [
            (names[edge["tail"]], mark(edge.get("_tdraw_", [])), mark(edge.get("_hdraw_", [])), names[edge["head"]])
            for edge in picture.get("edges", [])
            if "_draw_" in edge
        ]
        yield names.values(), edges


def compare_with_graphviz(seeds):
    """Return how many texts were read. The others have a self-loop, or leave a doubt that is named."""
    texts, read = [Writer(seed).graph() for seed in seeds], 0
    for text, (names, edges) in zip(texts, drawn(texts), strict=True):
        try:
            ours = parse_graph(text, kind=MarkedGraph)
        except InputError as error:
            has_loop = any(a == b for a, _, _, b in edges)
            assert re.search("would not draw|another key", str(error)) or (has_loop and "self-loop" in str(error)), text
        else:
            as_text = [(str(a), at_a, at_b, str(b)) for a, at_a, at_b, b in ours.edges]
            assert MarkedGraph(map(str, ours.vertices), as_text) == MarkedGraph(names, edges), text
            read += 1
    return read


@needs_graphviz
def test_generated_texts_are_read_as_graphviz_draws_them():
    assert compare_with_graphviz(range(1000)) > 300


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("digraph { subgraph s { p q } r -> subgraph s { } }", "p <- r -> q"),
        ("digraph { subgraph s { edge [dir=both] } subgraph s { p -> q } q -> r }", "p <-> q -> r"),
        ("digraph { subgraph t { subgraph s { p } } r -> subgraph s { q } }", "p, r -> q"),
        ("strict digraph { p -> q; p -> q [dir=both] }", "p <-> q"),
        ("strict digraph { p -> q; edge [dir=both]; p -> q }", "p -> q"),
        ("digraph { p -> q; p -> q [dir=both] }", "p -> q, p <-> q"),
        ("digraph { p -> q [key=1]; p -> q [key=1, dir=back] }", "q -> p"),
        ('digraph { "p" + "q" -> <r> -> -1.5 [dir=""] }', 'pq -> r -> "-1.5"'),
        ("digraph { p -> q [dir=both/* ! */] }", "p <-> q"),
        ("digraph { p -> q [dir=forward, arrowtail=normal] }", "p -> q"),
        ("digraph { edge [arrowtail=odot] p -> q }", "p -> q"),
        ("digraph { p -> q; gap [style=invis]; q -> gap -> r [style=invis] }", "p -> q, r"),
        ('digraph { node [label="X\\N"] 1 -> 2 }', "X1 -> X2"),
        ('digraph { node [label="\\N"] 1 [label=p]; 1 -> 2 }', "1 -> 2"),
        ("digraph { 1 [label=<X<sub>1</sub>>]; 2 [label=Y]; 1 -> 2 }", "X1 -> Y"),
        ('digraph { a\u0308 -> p; "a\u0308" -> q }', "p <- ä -> q"),
        ("digraph { p [u=3, s=1]; p -> q }", "p -> q"),
        ("digraph { H [unobserved]; H -> p H -> q }", "p <-> q"),
        ("digraph { H [l]; p <- H -> q <-> r }", "p <-> q <-> r"),
    ],
)
def test_what_a_text_means(text, meaning):
    assert parse_graph(text, kind=MarkedGraph) == MarkedGraph.parse(meaning)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("digraph { p -> q [arrowtail=normal] }", "would not draw this arrowtail; add dir=both"),
        ("graph { p -- q [arrowhead=normal] }", "would not draw this arrowhead"),
        ("digraph { S [s]; p -> S }", "selection bias"),
        ("digraph { S [selected=true]; p -> S }", "selection bias"),
        ("digraph { p -> H [latent=true] }", "can't be on an edge"),
        (r'digraph { "p\q" -> "p\\q" }', "both stand for"),
        ("digraph { p -> q } digraph { q -> r }", "column 20"),
    ],
)
def test_a_doubt_is_named(text, words):
    with pytest.raises(InputError, match=words):
        parse_graph(text)
