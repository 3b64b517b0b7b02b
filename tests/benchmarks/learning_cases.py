"""Seeded cases for learning: DAGs with hidden variables, and the tables or covariances that they give."""

import gzip
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from imsets import ADMG
from imsets.learning import Covariance, read_table, simulate
from imsets.learning.arrays import sample_covariance


@dataclass
class Case:
    """`data` is a mapping of columns, or a covariance matrix. `nominal` says which columns are categories."""

    data: object
    rows: int
    marks: np.ndarray
    ancestor: np.ndarray | None = None
    nominal: list = field(default_factory=list)
    csv: str | None = None
    peers: dict = field(default_factory=dict)
    """The marks that Tetrad's searches gave, if they came with the case."""

    def in_memory(self):
        return self.data if isinstance(self.data, dict) else Covariance(self.data, self.rows)

    def as_table(self):
        """Read the data as a user would, with no word on the kinds of its columns."""
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "case.csv")).write_text(self.csv)
            return read_table(path)


def _column(cells):
    try:
        return np.array([cell if cell not in ("", "NA", "*") else "nan" for cell in cells], float)
    except ValueError:
        return np.array(cells, object)


def stored(path):
    """Yield the family and the case of each line of a file. docs/simulation.md has the format."""
    with gzip.open(path, "rt") as lines:
        for line in map(json.loads, lines):
            case = Case(np.array(line.get("covariance")), line["rows"], np.array(line["pag"]), csv=line.get("csv"))
            case.ancestor = np.array(line["ancestor"], bool) if "ancestor" in line else None
            case.peers = {name: peer and np.array(peer["pag"]) for name, peer in line["peers"].items()}
            if case.csv:
                columns = zip(*(row.split(",") for row in case.csv.splitlines()), strict=True)
                case.data = {name: _column(cells) for name, *cells in columns}
                has_categories = not any("gaussian" in name for name in case.peers)
                case.nominal = [has_categories and len(set(column)) <= 10 for column in case.data.values()]
            yield line.get("family", str(len(case.marks))), case


def simulated(n, seed, rows=5000):
    """Return a case of the simulation of Hu and Evans."""
    case = simulate(n, rows=rows, seed=10**6 + 1000 * n + seed)
    return Case(case.sample.matrix, rows, np.array(case.mag.to_pag().to_matrix("pcalg")))


def even_dag(random, n, degree):
    return np.triu(random.random((n, n)) < degree / (n - 1), 1)


def dag_with_hubs(random, n, degree, most_parents=4):
    """A vertex takes its parents with a chance that grows with their number of children."""
    edges = np.zeros((n, n), bool)
    for v in range(1, n):
        chance = (edges[:v].sum(axis=1) + 0.7) * np.exp(-(v - np.arange(v)) / n)
        count = min(v, most_parents, random.poisson(degree / 2))
        edges[random.choice(v, count, replace=False, p=chance / chance.sum()), v] = True
    return edges


def confounders(random, edges, count, most_children=100):
    children = edges.sum(axis=1)
    return random.permutation(np.flatnonzero((children >= 2) & (children <= most_children)))[:count]


def with_roots(random, edges, count, children):
    """Put roots in front of a DAG, each with a random number of children from a range."""
    edges = np.pad(edges, (count, 0))
    for root in range(count):
        edges[root, count + random.choice(len(edges) - count, random.integers(*children), replace=False)] = True
    return edges, np.arange(count)


def case_of(random, edges, hidden, data, rows, nominal=None):
    """Hide some variables, and shuffle the rest."""
    kept = random.permutation(np.setdiff1d(np.arange(len(edges)), hidden)).tolist()
    graph = ADMG([*kept, *hidden.tolist()], np.argwhere(edges).tolist()).latent_projection(hidden.tolist())
    ancestor = np.array([[a != b and a in graph.ancestors({b}) for b in kept] for a in kept])
    if isinstance(data, np.ndarray):
        data = sample_covariance(np.linalg.cholesky(data[np.ix_(kept, kept)]), rows, random)
    else:
        data = {f"x{place}": data[v] for place, v in enumerate(kept)}
    categories = [bool(nominal is not None and nominal[v]) for v in kept]
    return Case(data, rows, np.array(graph.to_pag().to_matrix("pcalg")), ancestor, categories)


def linear_root(random, edges, low, high, standardised=True):
    """Return the matrix that takes the errors of a linear model to its variables."""
    root = np.eye(len(edges))
    for v in range(len(edges)):
        weights = edges[:, v] * random.uniform(low, high, len(edges)) * random.choice([-1, 1], len(edges))
        root[v] += weights @ root
        root[v] /= np.linalg.norm(root[v]) if standardised else 1
    return root


def additive(random, edges, levels, rows, strength):
    """Each parent adds its effect to a measurement, whose `levels` is 0, or to the log-odds of each level."""
    columns = []
    for v, width in enumerate(np.maximum(levels, 1)):
        total = np.zeros((rows, width))
        for parent in np.flatnonzero(edges[:, v]):
            effect = random.normal(size=(max(levels[parent], 1), width))
            effect = effect[columns[parent]] if levels[parent] else columns[parent][:, None] * effect
            effect -= effect.mean(axis=0)
            effect -= effect.mean(axis=1, keepdims=True) * (width > 1)
            total += effect / (effect.std() + 1e-9) * random.uniform(0.4, 1) * strength
        if levels[v]:
            columns.append((total + random.normal(0, 0.3, width) + random.gumbel(size=total.shape)).argmax(axis=1))
        else:
            column = total[:, 0] + random.normal(size=rows)
            columns.append(column / column.std())
    return columns


def network(random, edges, rows, style):
    """Sample categories whose tables are `rough` at random, `sharp` and nearly logical, or `graded` in their levels."""
    levels, columns = random.choice([2, 2, 2, 3, 3, 3, 4, 5], len(edges)), []
    for v, count in enumerate(levels):
        parents = np.flatnonzero(edges[:, v])
        shape = levels[parents]
        settings = np.indices(shape).reshape(len(parents), int(shape.prod())).T
        if style == "rough" or not len(parents):
            table = random.dirichlet(np.full(count, 0.8 if len(parents) else 2), len(settings))
            table = 0.97 * table + 0.03 / count
        else:
            grades = settings / (shape - 1)
            grades = np.where(random.random(len(parents)) < 0.3, 1 - grades, grades)
            if style == "sharp":
                grade = [grades.max(axis=1), grades.min(axis=1), grades.mean(axis=1), grades.prod(axis=1)]
                odds = -random.uniform(2, 5) * abs(np.arange(count) - (count - 1) * grade[random.integers(4)][:, None])
                odds = np.maximum(odds, -5) + random.normal(0, 0.5, odds.shape)
            else:
                grade = (grades - 0.5) @ random.exponential(1.5, len(parents))
                odds = grade[:, None] * np.linspace(-1, 1, count) + random.normal(0, 0.8, count)
                odds += random.normal(0, 0.15, odds.shape)
            table = np.exp(odds) / np.exp(odds).sum(axis=1, keepdims=True)
        setting = np.ravel_multi_index([columns[p] for p in parents], shape) if len(parents) else np.zeros(rows, int)
        columns.append((random.random((rows, 1)) > table.cumsum(axis=1)[setting, :-1]).sum(axis=1))
    return columns


def letters(column):
    return np.array(list("abcdefgh"), object)[column]


def ratings(random, column, levels):
    cuts = np.linspace(-1, 1, levels + 1)[1:-1] * random.uniform(1.4, 2.4) + random.normal(0, 0.4)
    return np.searchsorted(cuts, column) + 1


def table(family, seed, rows=2000):
    """Return 15 columns, with three hidden confounders."""
    random = np.random.default_rng([seed, *family.encode()])
    edges, hidden = with_roots(random, even_dag(random, 15, 2.2), 3, (2, 4))
    levels = np.zeros(len(edges), int)
    if family in ("mixed", "coded", "categorical"):
        levels = random.integers(2, 5, len(edges)) * (random.random(len(edges)) < 0.5 + (family == "categorical"))
        columns = additive(random, edges, levels, rows, random.uniform(0.7, 1.3))
        for v in np.flatnonzero(levels):
            columns[v] = columns[v] + 1 if family == "coded" else letters(columns[v])
        return case_of(random, edges, hidden, columns, rows, levels)
    root = linear_root(random, edges, 0.3, random.uniform(0.8, 1.3))
    errors = random.exponential if family == "skewed errors" else random.normal
    columns = list(root @ errors(size=(len(edges), rows)))
    if family in ("ratings", "short ratings"):
        counts = [5, 7] if family == "ratings" else [2, 3, 4]
        columns = [ratings(random, column, random.choice(counts)) for column in columns]
    elif family == "rated causes":  # the rating itself has the effect, and not what lies behind it
        for v in range(len(edges)):
            parents = np.flatnonzero(edges[:, v])
            total = sum(random.uniform(0.3, 1) * (columns[p] - columns[p].mean()) / columns[p].std() for p in parents)
            total = total + random.normal(size=rows)
            columns[v] = ratings(random, total / total.std(), random.choice([5, 7]))
    elif family == "counts":
        columns = [np.floor(np.exp(column * random.uniform(0.6, 1) + random.uniform(0, 2))) for column in columns]
    elif family == "skewed":
        shapes = [np.exp, lambda x: x**3, lambda x: x, np.tanh, lambda x: np.exp(x / 2)]
        columns = [shapes[random.integers(len(shapes))](column) for column in columns]
    elif family == "missing":
        share = random.uniform(0.03, 0.15)
        columns = [np.where(random.random(rows) < share * random.exponential() % 0.7, np.nan, c) for c in columns]
    return case_of(random, edges, hidden, columns, rows)


TABLES = ("ratings", "short ratings", "rated causes", "counts", "skewed", "skewed errors", "missing")
TABLES += ("mixed", "coded", "categorical")


def hidden_hubs(family, seed, rows=10_000):
    """Return a network of 20 to 45 variables, of which some confounders are hidden."""
    random = np.random.default_rng([seed, *family.encode()])
    style, _, mild = family.partition(", ")
    if style == "dense":
        edges = even_dag(random, 22, 6)
        hidden = confounders(random, edges, 2, 4)
    elif style == "many children":
        edges, hidden = with_roots(random, even_dag(random, 20, 2), 3, (4, 7))
    else:
        n = 45 if style in ("hubs", "weak") else 28
        edges = dag_with_hubs(random, n, 3.2 if style in ("hubs", "weak") else 2.8, 6 if style == "weak" else 3)
        hidden = confounders(random, edges, n // 10, 3) if mild else confounders(random, edges, n // 8)
    if style in ("rough", "sharp", "graded"):
        columns = list(map(letters, network(random, edges, rows, style)))
        return case_of(random, edges, hidden, columns, rows, np.ones(len(edges)))
    low, high = {"weak": (0.01, 0.35), "hubs": (0.1, 1.8)}.get(style, (0.2, 1))
    root = linear_root(random, edges, low, high, standardised=style in ("weak", "hubs"))
    return case_of(random, edges, hidden, root @ root.T, rows)


NETWORKS = ("dense", "many children", "hubs", "hubs, mild", "weak", "weak, mild")
NETWORKS += ("rough", "rough, mild", "sharp", "sharp, mild", "graded", "graded, mild")
