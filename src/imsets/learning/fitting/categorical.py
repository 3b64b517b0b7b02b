"""Tests of v ⊥ B | C where some variables are categories, on the rows that have v and C.

A well-filled contingency table gets the likelihood ratio G². Most are sparse, since B holds nearly all that comes
before v, and then G² is far from χ². So v and the features of B are regressed on C, with all the interactions of its
categories, and the statistic is the squared covariance of what is left, as in Mantel and Haenszel's test. Its null
distribution comes from moving v's residuals among rows that are alike in C.

That sees main effects. A dependence such as v = a ⊕ b has none. So the products of two features are tried as well, and
a cautious G² where the table is not too sparse, at a small share of the level.
"""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from imsets.bits.models import Triple
from imsets.bits.sets import members
from imsets.learning.arrays import Flags, FloatMatrix, Floats, Integers
from imsets.learning.data import cell_numbers
from imsets.learning.fitting.statistic import DRAWS, ChiSquared
from imsets.learning.treatment.moments import Block, design, some_rows

ROWS_FOR_A_CELL = 10
MOST_PRODUCTS = 60
NEIGHBOURS = 25
"""Where C has measurements, residuals move among this many rows with the nearest fitted values."""
MOST_FACTORS = 200
"""The number of features whose products are tried."""
INTERACTION_SHARE = 0.02
SPARSE_SWELLING = 2.8
"""Thin strata swell G² most when each has two rows: it is then 4 log 2 on one degree of freedom."""


class Interaction(NamedTuple):
    """The strongest dependence beyond the main effects."""

    p_value: float = 1
    """It allows for the number that were tried, and for their share of the level."""
    statistic: float = 0


def likelihood_ratio(left: Integers, right: Integers, given: Integers, counts: Floats) -> tuple[ChiSquared, float]:
    """Return G² for the cells of v, B and C in each row, and the least count that a cell that may occur expects."""

    def margin(*columns: Integers) -> tuple[Integers, Floats]:
        """Return the cell of C, and the count, of each cell that occurs."""
        cell = cell_numbers(columns, [int(column.max()) + 1 for column in columns], len(counts))
        totals, stratum = np.bincount(cell, counts).astype(float), np.zeros(cell.max() + 1, int)
        stratum[cell] = given
        return stratum[totals > 0], totals[totals > 0]

    parts = [margin(given, left, right), margin(given, left), margin(given, right), margin(given)]
    value = 2 * sum(sign * xlogy(totals, totals).sum() for sign, (_, totals) in zip((1, -1, -1, 1), parts, strict=True))
    strata, least, degrees = parts[3][0], 1 / parts[3][1], np.ones(len(parts[3][0]))
    for stratum, totals in parts[1:3]:
        smallest = np.full(given.max() + 1, np.inf)
        np.minimum.at(smallest, stratum, totals)
        least, degrees = least * smallest[strata], degrees * (np.bincount(stratum)[strata] - 1)
    return ChiSquared(value, degrees.sum()), float(least[degrees > 0].min(initial=np.inf))


class Rows:
    """The features of each variable, and which of them are categories."""

    def __init__(self, blocks: Sequence[Block], is_category: Sequence[bool], random: np.random.Generator) -> None:
        self.blocks, self.is_category, self.random = blocks, is_category, random
        self.seen = [block.is_seen() for block in blocks]

    def _cells(self, variables: list[int], rows: Integers) -> Integers:
        columns = (codes[rows] for v in variables if (codes := self.blocks[v].codes) is not None)
        return cell_numbers(columns, (len(self.blocks[v].scores) for v in variables), len(rows))

    def _complete(self, variables: list[int]) -> Integers:
        return np.flatnonzero(np.logical_and.reduce([self.seen[v] for v in variables]))

    def _table_test(self, triple: Triple) -> tuple[ChiSquared, bool]:
        """Return G², unless there are measurements or more cells than rows, and whether it is close to χ²."""
        variables = members(triple[0] | triple[1] | triple[2])
        if all(self.is_category[v] for v in variables):
            rows, cells = self._complete(variables), math.prod(len(self.blocks[v].scores) for v in variables)
            if cells <= len(rows):
                left, right, given = (self._cells(members(mask), rows) for mask in triple)
                test, least = likelihood_ratio(left, right, given, np.ones(len(rows)))
                return test, least >= 3 and ROWS_FOR_A_CELL * cells <= len(rows)
        return ChiSquared(0, 0), False

    def _regressors(self, given: list[int], rows: Integers) -> tuple[Integers, FloatMatrix]:
        """Return strata of as many categories as leave some rows in each, and terms for the rest of C."""
        strata: list[int] = []
        for v in sorted((v for v in given if self.is_category[v]), key=lambda v: len(self.blocks[v].scores)):
            if 4 * np.count_nonzero(np.bincount(self._cells([*strata, v], rows))) <= len(rows):
                strata.append(v)
        terms = [column for v in given if v not in strata for column in self.blocks[v].at(rows).T]
        stratified = [column for v in strata for column in self.blocks[v].at(rows).T]
        products = [a * b for a, b in combinations_with_replacement(terms[:MOST_PRODUCTS], 2)]
        products += [a**3 for a in terms] + [a * b for a in terms for b in stratified]
        terms += products if len(products) <= min(MOST_PRODUCTS, len(rows) / 20) else []
        stratum = np.unique(self._cells(strata, rows), return_inverse=True)[1]
        return stratum, np.array(terms).reshape(len(terms), len(rows)).T

    def test(self, triple: Triple) -> tuple[ChiSquared, Interaction]:
        (v,), right, given = map(members, triple)
        rows = self._complete([v, *given])
        if len(rows) < 8:
            return ChiSquared(0, 0), Interaction()
        stratum, terms = self._regressors(given, rows)
        width = self.blocks[v].width
        # Whether a cell of B is missing is taken to be as independent of v as its value is.
        features = np.nan_to_num(design([self.blocks[w] for w in (v, *right)], rows))
        residuals, basis = _within(features, stratum), _orthonormal(_within(terms, stratum))
        residuals -= basis @ (basis.T @ residuals)
        own, others = _orthonormal(residuals[:, :width]), residuals[:, width:]
        others = others / np.sqrt((others**2).sum(axis=0) + 1)
        of_category = np.array([self.is_category[w] for w in right + given for _ in range(self.blocks[w].width)])
        conditions = [self.blocks[w].at(rows) for w in given]
        interaction = _strongest_product(own, others, np.hstack([others, *conditions]), of_category)
        value = len(rows) * ((own.T @ others) ** 2).sum()
        table, is_filled = self._table_test(triple)
        if table.value - table.degrees > 4 * value:  # most of the dependence is in interactions, of any order
            p_value = ChiSquared(table.value / SPARSE_SWELLING, table.degrees).p_value / INTERACTION_SHARE
            interaction = min(interaction, Interaction(p_value, table.value - table.degrees))
        if is_filled:
            return table, interaction

        part = np.arange(len(rows))[some_rows(len(rows), 4000)]
        fitted = (features[part, 0] - residuals[part, 0]) if basis.size else None
        moved = _moves(stratum[part], fitted, self.random)
        null = ((own[part].T[:, moved] @ others[part]) ** 2).sum(axis=(0, 2)) * len(rows) / len(part)
        null *= len(rows) / max(len(rows) - basis.shape[1], 1)
        return ChiSquared.like(value, len(rows) * null, own.shape[1] * others.shape[1]), interaction


def _strongest_product(own: FloatMatrix, others: FloatMatrix, factors: FloatMatrix, of_category: Flags) -> Interaction:
    """Try each residual of B times each factor, which is a feature of B or C, if either is a category's.

    Rounding leaves some dependence of every order, but most in the main effects. So a product must exceed those.
    """
    part, count = some_rows(len(own), 10_000), min(others.shape[1], MOST_FACTORS)
    left, right = others[part, :count], np.hstack([np.ones((len(own), 1)), factors[:, -MOST_FACTORS:]])[part]
    tried = np.logical_or.outer(of_category[:count], of_category[-MOST_FACTORS:])
    main = strongest = 0.0
    for residual in own[part].T[:, :, None]:
        # The first variance is right where v's spread varies, and the second where one of its levels is rare.
        variances = np.maximum((left**2 * residual**2).T @ right**2, (left**2).T @ right**2 * (residual**2).mean())
        squares = ((left * residual).T @ right) ** 2 / np.maximum(variances, 1e-12 / len(own) ** 2)
        main, strongest = max(main, squares[:, 0].max()), max(strongest, squares[:, 1:][tried].max(initial=0))
    p_value = ChiSquared(strongest, 1).p_value * tried.sum() * own.shape[1] / INTERACTION_SHARE
    return Interaction(p_value, strongest) if strongest > main else Interaction()


def _within(columns: FloatMatrix, stratum: Integers) -> FloatMatrix:
    sums = np.array([np.bincount(stratum, column) for column in columns.T]).reshape(-1, stratum.max() + 1)
    return np.asarray(columns - (sums / np.bincount(stratum)).T[stratum])


def _orthonormal(columns: FloatMatrix) -> FloatMatrix:
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = values > 1e-8 * len(columns)
    return np.asarray(columns @ (vectors[:, kept] / np.sqrt(values[kept])))


def _moves(stratum: Integers, fitted: Floats | None, random: np.random.Generator) -> np.ndarray:
    """Return permutations of the rows. Each turns every group of like rows round by a random number of places."""
    group = stratum
    if fitted is not None:
        order = np.lexsort((fitted, stratum))
        place = np.arange(len(order)) - np.searchsorted(stratum[order], stratum[order])
        size = np.bincount(stratum)[stratum[order]]
        group = np.empty_like(stratum)
        group[order] = stratum[order] * len(order) + place * np.maximum(size // NEIGHBOURS, 1) // size
    _, group, sizes = np.unique(group, return_inverse=True, return_counts=True)
    order = np.lexsort((random.random(len(group)), group))
    start = (np.cumsum(sizes) - sizes)[group]
    place = order.argsort() - start
    turns = random.integers(sizes, size=(DRAWS, len(sizes)))
    return np.asarray(order[start + (place + turns[:, group]) % sizes[group]])
