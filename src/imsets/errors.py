"""The exceptions that this package raises."""

from typing import Any


class ImsetsError(Exception):
    """The base of every exception below."""


class InputError(ImsetsError, ValueError):
    """A value, a text or a file is not what the operation needs."""


class ParseError(InputError):
    """A text can't be read. The message says where."""


class GraphError(InputError):
    """The edges don't make a graph of the kind required, or a vertex is not in the graph."""


class UnfinishedError(ImsetsError):
    """The job was not done. `known` may be a certificate for the part of the answer that was found."""

    known: Any = None


class LimitError(UnfinishedError):
    """The job is past a documented size limit."""


class UndecidedError(UnfinishedError):
    """A search was cut short, so the answer is neither yes nor no."""


class CertificateError(ImsetsError):
    """A well-formed certificate does not prove its claim."""
