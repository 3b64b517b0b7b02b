"""Supermodular functions. No structural imset has a negative inner product with one, so each "no" carries one."""

import attrs

from imsets.algebra.imset import Imset, as_imset
from imsets.algebra.labels import Ground, Vertex
from imsets.bits.transforms import expand, subset_sums

_SMALL_TABLE = 2**11


@attrs.frozen
class Witness:
    """A set function that sees only some vertices: m(A) is the entry of `values` for A ∩ `vertices`, in dense order."""

    vertices: tuple[Vertex, ...] = attrs.field(converter=tuple[Vertex, ...])
    values: tuple[int, ...] = attrs.field(converter=tuple[int, ...])

    @property
    def coefficients(self) -> Imset:
        """The y for which m(A) = Σ_{S ⊆ A} y(S)."""
        whole = len(self.values) - 1
        inverse = expand(((whole ^ mask, 0, value) for mask, value in enumerate(self.values) if value), sign=-1)
        return Imset.from_bits(Ground(self.vertices), {whole ^ mask: value for mask, value in inverse.items()})

    def pair(self, imset: Imset) -> int:
        """Return the inner product ⟨m, u⟩."""
        return sum(self.values[mask] * value for mask, value in imset.to_bits(Ground(self.vertices)).items())


@attrs.frozen
class SparseWitness:
    """The set function m(A) = Σ_{S ⊆ A} y(S), given by its `coefficients` y, of which few are not zero."""

    coefficients: Imset = attrs.field(converter=as_imset)

    @property
    def vertices(self) -> tuple[Vertex, ...]:
        """The vertices that the function sees."""
        return self.coefficients.vertices

    @property
    def values(self) -> tuple[int, ...]:
        """The function on the subsets of `vertices`, in dense order."""
        return tuple(subset_sums(self.coefficients.to_dense()))

    def tabulated(self) -> "AnyWitness":
        """Return the same function as a table, if that is small, or not much longer than the coefficients."""
        short = 1 << len(self.vertices) <= max(_SMALL_TABLE, 8 * len(self.coefficients))
        return Witness(self.vertices, self.values) if short else self

    def pair(self, imset: Imset) -> int:
        """Return the inner product ⟨m, u⟩."""
        y, margin = self.coefficients.bits.items(), imset.to_bits(self.coefficients.ground).items()
        return sum(value * sum([c for subset, c in y if subset & mask == subset]) for mask, value in margin)


AnyWitness = Witness | SparseWitness
