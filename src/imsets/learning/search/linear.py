"""A linear Gaussian DAG whose last vertices are hidden, fitted to the correlations S of the others.

With weights B, error variances D and T = (I − B)⁻¹, all the vertices have the covariance F = T D Tᵀ. The observed part
Σ changes with the weight of p -> v by T_v F_pᵀ + F_p T_vᵀ, and with the variance of v by T_v T_vᵀ. So a parameter is a
pair of columns of U = [T F]. The gradient and Fisher's information come from Uᵀ Σ⁻¹ (S − Σ) Σ⁻¹ U and Uᵀ Σ⁻¹ U.
They fit the model, and foretell what any one change of an edge would gain (Sörbom 1989).
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from imsets.learning.arrays import Flags, FloatMatrix, Floats, Integers, correlation_of

SMALLEST_VARIANCE = 1e-4
Parameters = tuple[Integers, Integers]


def descendants(arrows: Flags) -> Flags:
    """Return the matrix of the directed paths, those of no steps among them."""
    paths = (arrows | np.eye(len(arrows), dtype=bool)).astype(np.float32)
    for _ in range(len(arrows).bit_length()):
        paths = np.sign(paths @ paths)
    return paths > 0


class LinearModel:
    """`arrows[p, v]` says whether p -> v. `deviance` is −2 log-likelihood, up to a constant."""

    def __init__(self, observed: FloatMatrix, rows: float, arrows: Flags, weights: FloatMatrix, errors: Floats) -> None:
        self.observed, self.rows, self.arrows, self.weights, self.errors = observed, rows, arrows, weights, errors
        self.n = n = len(observed)
        total = np.linalg.inv(np.eye(len(arrows)) - weights)
        self.covariance = total * errors @ total.T
        self.precision = np.linalg.inv(self.covariance[:n, :n])
        self.columns = np.hstack([total[:n], self.covariance[:n]])
        self.deviance = rows * float((self.precision * observed).sum() - np.linalg.slogdet(self.precision)[1])

    @classmethod
    def regressed(cls, complete: FloatMatrix, n: int, rows: float, arrows: Flags) -> "LinearModel":
        """Regress each vertex on its parents, as if none were hidden."""
        counts, vertex = arrows.sum(axis=0), np.arange(len(arrows))[:, None]
        width = max(counts.max(), 1)
        parents, used = np.argsort(~arrows, axis=0, kind="stable")[:width].T, np.arange(width) < counts[:, None]
        among = complete[parents[:, :, None], parents[:, None, :]] * (used[:, :, None] & used[:, None, :])
        across = complete[vertex, parents] * used
        slopes = np.linalg.solve(among + np.eye(width) * (1e-10 + ~used[:, None]), across[..., None])[..., 0]
        weights = np.zeros(arrows.shape)
        weights[vertex, parents] = slopes
        errors = np.maximum(1 - (slopes * across).sum(axis=1), 1e-9)
        return cls(complete[:n, :n], rows, arrows, weights, errors)

    def completed(self) -> FloatMatrix:
        """Return the correlations of all the vertices that are to be expected, given those observed."""
        slopes = self.precision @ self.covariance[: self.n]
        complete = self.covariance + slopes.T @ (self.observed - self.covariance[: self.n, : self.n]) @ slopes
        complete = correlation_of((complete + complete.T) / 2)
        complete[: self.n, : self.n] = self.observed
        return complete

    @cached_property
    def _derivatives(self) -> tuple[FloatMatrix, FloatMatrix]:
        scaled = self.precision @ self.columns
        products = self.columns.T @ scaled
        return scaled.T @ self.observed @ scaled - products, products

    def _information(self, first: Parameters, second: Parameters) -> FloatMatrix:
        left, right = (self._derivatives[1][columns] for columns in first)
        return np.asarray(left[:, second[0]] * right[:, second[1]] + left[:, second[1]] * right[:, second[0]])

    def _parameters(self, vertices: Flags) -> tuple[Integers, Integers, Parameters]:
        """Return the edges into some vertices, and as parameters their weights and then the observed variances."""
        sources, targets = np.nonzero(self.arrows & vertices)
        own = np.flatnonzero(vertices[: self.n])
        return sources, targets, (np.append(targets, own), np.append(sources + len(self.arrows), own))

    def fitted(self, steps: int, to_beat: float = np.inf) -> "LinearModel":
        """Take damped steps of Fisher scoring near the hidden vertices, unless the deviance is out of reach."""
        hidden = np.arange(len(self.arrows)) >= self.n
        sources, targets, parameters = self._parameters(hidden | self.arrows[hidden].any(axis=0))
        model, damping, own = self, 1e-4, parameters[0][len(targets) :]
        for done in range(steps):
            gradient, information = model._derivatives[0][parameters], model._information(parameters, parameters)
            for _ in range(5):
                step = np.linalg.solve(information + damping * np.diag(information.diagonal() + 1e-3), gradient)
                foretold = self.rows * step @ gradient
                if foretold < 0.1 or (done and model.deviance - 3 * foretold > to_beat):
                    return model
                weights, errors = model.weights.copy(), model.errors.copy()
                weights[targets, sources] += step[: len(targets)]
                errors[own] = np.maximum(errors[own] + 2 * step[len(targets) :], errors[own] / 4).clip(
                    SMALLEST_VARIANCE
                )
                moved = LinearModel(self.observed, self.rows, self.arrows, weights, errors)
                if moved.deviance < model.deviance:
                    model, damping = moved, damping / 5
                    break
                damping = 10 * damping + 1e-3
            else:
                break
        return model

    def promising_changes(self, prices: FloatMatrix, count: int) -> Iterator[Flags]:
        """Yield the DAGs that promise most, of those with an edge more, an edge less, or one edge for another."""
        arrows, size = self.arrows, len(self.arrows)
        hidden = np.arange(size) >= self.n
        near = hidden | arrows[hidden].any(axis=0) | arrows[:, hidden].any(axis=1)
        wider = near | arrows[near].any(axis=0) | arrows[:, near].any(axis=1)
        possible = ~arrows & (np.outer(wider, near) | hidden[:, None]) & (~descendants(arrows).T | arrows.T)
        new_sources, new_targets = np.nonzero(possible)
        sources, targets, old = self._parameters(np.ones(size, bool))
        new, edges, (gradient, products) = (new_targets, new_sources + size), len(targets), self._derivatives

        information = self._information(old, old)
        spread = np.linalg.inv(information + np.diag(1e-6 * information.diagonal() + 1e-9))
        overlap = self._information(old, new)
        shifts = spread @ overlap  # how the old parameters give way to a new one
        whole = products[new[0], new[0]] * products[new[1], new[1]] + products[new] ** 2
        fresh = np.maximum(whole - (overlap * shifts).sum(axis=0), 0) + 1e-5 * whole + 1e-12
        new_weights = (gradient[new] - gradient[old] @ shifts) / fresh
        weights, variances, shifts = self.weights[targets, sources], spread.diagonal()[:edges], shifts[:edges]

        removal = prices[sources, targets] - self.rows * weights**2 / variances
        addition = self.rows * new_weights**2 * fresh - prices[new_sources, new_targets]
        loss = (weights[:, None] - shifts * new_weights) ** 2 / (variances[:, None] + shifts**2 / fresh)
        exchange = addition + prices[sources, targets][:, None] - self.rows * loss - 1
        reversal = arrows[new_targets, new_sources]  # which must take the place of its opposite
        exchange[reversal & ((targets[:, None] != new_sources) | (sources[:, None] != new_targets))] = -np.inf
        replaced = exchange.argmax(axis=0)

        gains = np.concatenate([removal, np.where(reversal, -np.inf, addition), exchange.max(axis=0)])
        none, added = np.full(len(replaced), -1), np.arange(len(replaced))
        moves = np.hstack([[np.arange(edges), np.full(edges, -1)], [none, added], [replaced, added]]).T
        for out, into in moves[np.argsort(-gains, kind="stable")[: min(count, (gains > 0).sum())]]:
            changed = arrows.copy()
            if out >= 0:
                changed[sources[out], targets[out]] = False
            if into >= 0:
                if reversal[into] and descendants(changed)[new_targets[into], new_sources[into]]:
                    continue
                changed[new_sources[into], new_targets[into]] = True
            yield changed
