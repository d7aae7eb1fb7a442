"""What it takes for the tables of other libraries to cross as Arrow."""

import math
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import pandas
    import pyarrow


class ArrowTable(Protocol):
    """A table of pandas, Polars, PyArrow, DuckDB or any other library with this method."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


@dataclass(frozen=True)
class Table:
    """A table or view in the engine's PostgreSQL or Spark, such as "intra.flows". It is read in place."""

    name: str


@dataclass(frozen=True)
class Parquet:
    """A file or folder that the engine's Spark reads in place, by a path that its cluster can reach."""

    path: str


Data = str | os.PathLike[str] | Table | Parquet | ArrowTable


def _is(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_missing(value: object) -> bool:
    """Reports whether a value is NaN, or pandas' NA or NaT."""
    if "pandas" in sys.modules:
        return sys.modules["pandas"].isna(value) is True
    return isinstance(value, float) and math.isnan(value)


def streams_of(inputs: Mapping[str, Any]) -> dict[str, object]:
    """Returns a capsule for each input that is a table in this process."""
    tables = {name: data for name, data in inputs.items() if not isinstance(data, str | os.PathLike | Table | Parquet)}
    capsules = {}
    for name, table in tables.items():
        if _is(table, "pandas", "DataFrame"):
            table = _from_pandas(table)
        elif _is(table, "polars", "DataFrame") and "pyarrow" in sys.modules:
            # Its own stream would first copy all its chunks into one.
            table = table.to_arrow(compat_level=sys.modules["polars"].CompatLevel.newest())
        elif _is(table, "duckdb", "DuckDBPyRelation") and len(tables) > 1:
            # The next query on its connection would end the stream early.
            import pyarrow

            table = pyarrow.table(table)
        elif not hasattr(table, "__arrow_c_stream__"):
            raise TypeError(f"input {name} is a {type(table).__name__}, not a path or a table with __arrow_c_stream__")
        capsules[name] = table.__arrow_c_stream__()
    return capsules


def _from_pandas(frame: "pandas.DataFrame") -> "pyarrow.Table":
    import pyarrow

    columns = list(frame.items())
    for level, name in enumerate(frame.index.names):
        if name is not None and name not in frame.columns:
            columns.append((name, frame.index.get_level_values(level).to_series()))
    return pyarrow.table([_from_series(series) for _, series in columns], names=[str(name) for name, _ in columns])


def _from_series(series: "pandas.Series") -> "pyarrow.Array":
    import pandas
    import pyarrow

    try:
        values = pyarrow.array(series, from_pandas=True)
        kind = values.type.value_type if pyarrow.types.is_dictionary(values.type) else values.type
        if not isinstance(kind, pyarrow.BaseExtensionType):  # a period would cross as its ordinal
            return values
    except (pyarrow.ArrowException, OverflowError):
        pass  # a column of mixed types is for the rules to judge, cell by cell

    def text(value: object) -> str:
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    missing = pandas.isna(series)
    return pyarrow.array([None if gap else text(v) for v, gap in zip(series, missing, strict=True)], pyarrow.string())


def to_pandas(table: "pyarrow.Table") -> "pandas.DataFrame":
    import pandas
    import pyarrow

    columns = [_for_pandas(column) for column in table.columns]
    nullable = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
    return pyarrow.table(columns, names=table.column_names).to_pandas(types_mapper=nullable.get, date_as_object=False)


_FLOAT_DIGITS = 15


def _for_pandas(column: "pyarrow.ChunkedArray") -> "pyarrow.ChunkedArray":
    """Makes decimals floats, unless that would lose a digit."""
    import pyarrow
    import pyarrow.compute

    if not pyarrow.types.is_decimal(column.type):
        return column
    text = column.cast(pyarrow.string())  # Arrow's own cast does not give the nearest float
    if column.type.precision > _FLOAT_DIGITS:
        digits = pyarrow.compute.utf8_trim(pyarrow.compute.replace_substring_regex(text, r"[-.]|E.*", ""), "0")
        if (pyarrow.compute.max(pyarrow.compute.utf8_length(digits)).as_py() or 0) > _FLOAT_DIGITS:
            return column
    return text.cast(pyarrow.float64())
