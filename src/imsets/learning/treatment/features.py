"""Any mix of columns as jointly Gaussian features."""

from collections.abc import Sequence
from itertools import compress

import attrs
import numpy as np

from imsets.algebra.labels import Ground
from imsets.learning.arrays import Flags, FloatMatrix, correlation_of
from imsets.learning.margins.gaussian import Gaussian
from imsets.learning.tables.cells import FEW_LEVELS, Variable
from imsets.learning.tables.table import ColumnKind
from imsets.learning.treatment import latent
from imsets.learning.treatment.levels import Plan, contrasts, reduced
from imsets.learning.treatment.measurements import features_of_measurements, ranked, standardised
from imsets.learning.treatment.moments import Block, correlation, shares_of

SCALE_LEVELS = 5
"""With fewer levels, little is lost by ignoring the order of their codes."""
MANY_CODES, ROWS_FOR_A_CODE = 30, 20
"""Whole numbers with up to so many values, and so many rows for each, are tested for being codes."""
SHORT_PRIOR, SCALE_PRIOR = 0.6, 0.7
"""How far ratings on few levels, and those on a scale, are corrected for rounding with no evidence either way."""
STRENGTHS, FIRMNESS = (0, 0.2, 0.4, 0.6, 0.8, 1), 4
"""The corrections to try, and the nats that one costs for each square of its distance from that prior."""
MOST_SWELLING = 40
"""If the correction would make some estimate vary this many times as much, the columns are too exact to be rounded."""


@attrs.frozen(eq=False)
class Features:
    ground: Ground
    blocks: tuple[Block, ...]
    kinds: tuple[ColumnKind, ...]
    series: FloatMatrix
    """The Hermite series of each feature, as a function of a Gaussian variable that it may have been rounded from."""
    strength: float = 0
    """How far the correlations are moved to those before rounding."""

    @property
    def rounded(self) -> Flags:
        """Which variables may be rounded Gaussian ones."""
        return np.asarray(self.series[np.cumsum([block.width for block in self.blocks]) - 1, 0] < 1)

    @property
    def has_ratings(self) -> bool:
        """Whether some of those have three levels or more."""
        return any(len(block.scores) > 2 for block in compress(self.blocks, self.rounded))

    def corrected(self, observed: FloatMatrix, behind: FloatMatrix | None = None) -> FloatMatrix:
        """`behind` is `latent.unrounded` of the correlations, if that is known."""
        if not self.strength:
            return observed
        behind = latent.unrounded(observed, self.series) if behind is None else behind
        return latent.moved(observed, behind, self.strength)

    def margins(
        self, observed: FloatMatrix, behind: FloatMatrix | None = None, caution: float | None = None
    ) -> Gaussian:
        """Return the margins, from the correlations of the features as they are.

        The noise that rounding adds is worked out for conditions on all other columns. Among many, a search makes
        smaller ones, so it takes only the power `caution` of that.
        """
        n, rows, matrix = len(self.blocks), len(self.blocks[0]), self.corrected(observed, behind)
        widths = np.array([block.width for block in self.blocks])
        seen = np.array([block.is_seen() for block in self.blocks], np.float32)
        noise = seen.shape[1] / np.maximum(seen @ seen.T, 0.1).astype(float)
        if self.strength:
            caution = caution or float(np.interp(n, (5, 10), (1, 0.5)))
            swelling = latent.added_noise(matrix, self.series, self.strength)[np.cumsum(widths) - 1] ** caution
            noise *= np.outer(swelling, swelling)
        usual = float(np.median(noise[np.triu_indices(n, 1)])) if n > 1 else 1.0
        usual = min(usual, max(1, rows / (n + 2)))
        return Gaussian(self.ground, rows / usual, matrix, widths, noise / usual, np.zeros(n))


def _is_measured(variable: Variable) -> bool:
    """In a very short table, numbers that are all different are measurements too."""
    if variable.kind:
        return variable.kind == "continuous"
    return not variable.has_few_levels() or (not variable.labels and len(variable.levels[0]) == len(variable.values))


def _plan(variable: Variable) -> Plan:
    if _is_measured(variable):
        most = min(MANY_CODES, len(variable.values) // ROWS_FOR_A_CODE)
        may_be_codes = not variable.kind and most > FEW_LEVELS and variable.has_few_levels(most)
        return "many codes" if may_be_codes and not (variable.values % 1 > 0).any() else "fixed"
    if variable.kind == "ordinal":
        return "fixed" if variable.ordered else "one score"
    values = variable.levels[0]
    if len(values) == 2:
        return "fixed"
    # Fractions are no codes, and a few rows can't tell how to score the levels.
    has_few_rows = len(variable.values) < ROWS_FOR_A_CODE * len(values)
    needs_order = len(values) >= SCALE_LEVELS or (values % 1).any() or has_few_rows
    return "scale" if not variable.kind and variable.ordered and needs_order else "any score"


def _by_levels(variable: Variable, plan: Plan) -> Block:
    if variable.kind == "ordinal" and variable.ordered:
        return ranked(variable)
    values, codes = variable.levels
    return Block(contrasts(shares_of(codes, len(values)), len(codes), plan in ("scale", "many codes")), codes)


def _kind(variable: Variable, block: Block, by_codes: bool) -> ColumnKind:
    steps = np.diff(block.scores[:, 0])
    monotone = block.width == 1 and len(steps) > 1 and ((steps > 0).all() or (steps < 0).all())
    return variable.kind or ("ordinal" if by_codes or (variable.ordered and monotone) else "nominal")


def _doubt(margins: Gaussian) -> float:
    """Count, softly, the partial correlations that are not zero. Each costs up to 4.5 nats.

    One costs half as much if the pair is uncorrelated by itself, since a collider then explains it.
    """
    owner = np.repeat(np.arange(len(margins.ground)), margins.dimensions)
    partial = correlation_of(np.linalg.inv(margins.correlation)) ** 2
    squares = np.array([partial, np.minimum(partial, margins.correlation**2)])
    statistics = (squares * margins.rows / margins.noise[np.ix_(owner, owner)])[:, owner[:, None] < owner]
    return float(-np.logaddexp(-statistics / 2, -4.5).sum() / 2)


def raw_features(ground: Ground, variables: Sequence[Variable]) -> Features:
    """Take every column's numbers as they are."""
    blocks = tuple(map(standardised, variables))
    return Features(ground, blocks, tuple("continuous" for _ in blocks), np.tile(latent.UNROUNDED, (len(blocks), 1)))


def features_of(ground: Ground, variables: Sequence[Variable]) -> Features:
    """Choose the features of each column."""
    measured = [v for v, variable in enumerate(variables) if _is_measured(variable)]
    numbers = dict(zip(measured, features_of_measurements([variables[v] for v in measured]), strict=True))
    plans = [_plan(variable) for variable in variables]
    first = [
        numbers[v] if v in numbers and plan == "fixed" else _by_levels(variables[v], plan)
        for v, plan in enumerate(plans)
    ]
    blocks, by_codes, all_scales = reduced(first, plans)
    numbers = {v: block for v, block in numbers.items() if plans[v] == "fixed" or by_codes[v]}
    blocks = [numbers.get(v, block) for v, block in enumerate(blocks)]
    kinds = ["continuous" if v in numbers else _kind(variables[v], blocks[v], by_codes[v]) for v in range(len(blocks))]

    # Among true categories, a score for three levels is no sign of a Gaussian variable behind it.
    series = []
    for block, kind in zip(blocks, kinds, strict=True):
        levels = len(block.scores)
        is_rounded = block.codes is not None and block.width == 1 and 10 * levels < len(block) + 100
        if is_rounded and (all_scales or (kind != "nominal" and levels >= SCALE_LEVELS)):
            series.append(latent.hermite_series(block.shares(), block.scores[:, 0]))
        else:
            series += [latent.UNROUNDED] * block.width
    return Features(ground, tuple(blocks), tuple(kinds), np.array(series))


def estimate(features: Features) -> tuple[Features, Gaussian]:
    """Return the margins, with ratings corrected for rounding as far as that makes the data simpler."""
    observed = correlation(features.blocks)
    plain = features.margins(observed)
    rounded = features.rounded
    if not rounded.any():
        return features, plain
    behind = latent.unrounded(observed, features.series)
    fully = attrs.evolve(features, strength=1).margins(observed, behind, caution=1)
    if plain.rows * (fully.noise / plain.noise).max() > MOST_SWELLING * fully.rows:
        return attrs.evolve(features, series=np.tile(latent.UNROUNDED, (len(observed), 1))), plain
    on_scales = np.mean([len(block.scores) >= SCALE_LEVELS for block in compress(features.blocks, rounded)])
    prior = SHORT_PRIOR + (SCALE_PRIOR - SHORT_PRIOR) * on_scales

    def cost(tried: Features) -> float:
        return _doubt(tried.margins(observed, behind, caution=1)) + FIRMNESS * float(tried.strength - prior) ** 2

    features = min((attrs.evolve(features, strength=strength) for strength in STRENGTHS), key=cost)
    return features, features.margins(observed, behind)
