"""What a run gives."""

import html
import json
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _frames
from ._library import Handle, c_path, c_text, call, call_for_json, interruptible, new_capsule, stream_in

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class Rule(NamedTuple):
    """A rule, with how many records or groups passed it, failed it, or left it unknown because of a null."""

    step: str
    name: str
    severity: str
    passed: int
    failed: int
    unknown: int


class FormatRule(NamedTuple):
    """One way in which a dataset breaks its format: type, length, mandatory, duplicate or layout."""

    dataset: str
    name: str
    failed: int


class Dataset:
    """A table that a run gave. It can be the input of another run, or go to any library that reads Arrow."""

    def __init__(self, result: Handle, name: str | None) -> None:
        self._result, self._name = result, name

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        capsule = new_capsule()
        interruptible(lambda token: call("edit_read", self._result, c_text(self._name), token, stream_in(capsule)))
        return capsule

    def to_arrow(self) -> "pyarrow.Table":
        """Returns the records, with exact numbers as decimals."""
        import pyarrow

        return pyarrow.table(self)

    def to_polars(self) -> "polars.DataFrame":
        """Returns the records, with exact numbers as decimals."""
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns the records. Decimals are floats, but for a column in which a float would lose a digit."""
        return _frames.to_pandas(self.to_arrow())

    def __repr__(self) -> str:
        return f"<edit.Dataset {self._name or 'findings'}: use to_pandas(), to_polars() or to_arrow()>"


class Result:
    """The outcome of a run. Its tables are freed with the last reference to them, or by `close`."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self.summary: dict[str, Any] = call_for_json("edit_summary", handle)
        """The content of summary.json."""
        self.status: Literal["passed", "warnings", "failed"] = self.summary["status"]
        self.rules = [Rule(*map(rule.get, Rule._fields)) for rule in self.summary["rules"]]
        self.format_rules = [FormatRule(*map(rule.get, FormatRule._fields)) for rule in self.summary.get("format", ())]
        self.scalars: dict[str, Any] = {name: s["value"] for name, s in self.summary["scalars"].items()}
        self.notes: list[str] = self.summary.get("notes", [])
        """What the run skipped or assumed in reading its inputs."""
        self.findings = Dataset(handle, None)
        """The findings of all steps and formats."""

    def __getitem__(self, name: str) -> Dataset:
        """Returns the dataset with a name, in any letter case."""
        if name not in self:
            raise KeyError(f"the program has no result {name!r}; it has {', '.join(self)}")
        return Dataset(self._handle, name)

    def __contains__(self, name: str) -> bool:
        return any(name.lower() == known.lower() for known in self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.summary["datasets"])

    def write(self, folder: str | os.PathLike[str], form: str = "csv", **header: str) -> None:
        """Writes each dataset, and summary.json, to a folder or URL, as `edit run --out` does.

        Keywords fill in the header of a message, as in write("out", "sdmx-csv", dataflow="ECB:EXR(1.0)").
        """
        arguments = c_path(folder), c_text(form), c_text(json.dumps(header))
        interruptible(lambda token: call("edit_write", self._handle, *arguments, token))

    def write_tables(self, prefix: str) -> None:
        """Leaves each dataset on the server as a new table, whose name starts as in "checks." or "checks.may_"."""
        interruptible(lambda token: call("edit_write_tables", self._handle, c_text(prefix), token))

    def close(self) -> None:
        """Frees the tables. The counts stay, and so do the frames that were made."""
        self._handle.free()

    def __enter__(self) -> "Result":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _rows(self) -> list[Sequence[object]]:
        formats = [(f"format of {rule.dataset}", rule.name, "Error", "", rule.failed, "") for rule in self.format_rules]
        return [*formats, *self.rules]

    def __repr__(self) -> str:
        rows = [[str(cell) for cell in row] for row in (Rule._fields, *self._rows())]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([f"Status: {self.status}", *table, *self.notes])

    def _repr_html_(self) -> str:
        def row(cells: Sequence[object], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        body = "".join(row(cells, "td") for cells in self._rows())
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return (
            f"<p>Status: <strong>{self.status}</strong></p>"
            f"<table><thead>{row(Rule._fields, 'th')}</thead><tbody>{body}</tbody></table>{notes}"
        )
