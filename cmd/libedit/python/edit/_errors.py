"""The exceptions."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Error(Exception):
    """A call could not be done. Data that fails its rules is a result, not an error."""


class Diagnostic(NamedTuple):
    """One mistake in a definition."""

    file: str
    line: int
    column: int
    kind: Literal["syntax", "semantic"]
    message: str


class CompileError(Error):
    """The definitions have mistakes, which `diagnostics` lists."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)
