"""Programs, and the engines that run them."""

import functools
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._frames import Data, Parquet, Table, is_missing, streams_of
from ._library import Handle, Input, Source, c_path, c_text, call_for_json, call_for_text, interruptible, stream_in
from ._result import Result

Definitions = str | os.PathLike[str] | Mapping[str, str]


class Engine:
    """Where programs run: in this process, or in the PostgreSQL or Spark at a postgres:// or sc:// URL.

    Its runs share the bytes of `memory` and the `threads`, for which 0 is the default.
    """

    def __init__(self, url: str | None = None, *, memory: int = 0, threads: int = 0) -> None:
        self._handle = Handle("edit_open", c_text(url), memory, threads)


_default_engine = functools.cache(Engine)


def compile(*definitions: Definitions, program: str | None = None) -> "Program":
    """Analyses definitions with no data, or raises CompileError with all their mistakes.

    Each is the path of a file, or a mapping of file names to texts, such as {"rules.vtl": text}.
    The extension gives the language. `program` chooses among several.
    """
    sources = []
    for definition in definitions:
        if isinstance(definition, Mapping):
            sources += [Source(c_text(name), c_text(text)) for name, text in definition.items()]
        elif isinstance(definition, str) and "\n" in definition:
            raise ValueError('give text with a name that says its language, as in compile({"rules.edit": text})')
        else:
            sources.append(Source(c_path(definition), None))
    return Program(Handle("edit_compile", (Source * len(sources))(*sources), len(sources), c_text(program)))


class Program:
    """Analysed rules, from `compile`. Any number of runs and threads may share them."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @property
    def schema(self) -> dict[str, Any]:
        """The inputs, parameters, rules and results, as `edit check --json` gives them."""
        return call_for_json("edit_schema", self._handle)

    def sql(self, dialect: str = "duckdb", params: Mapping[str, object] | None = None) -> str:
        """Returns the statements that a run comes down to, for a person to read."""
        return call_for_text("edit_sql", self._handle, c_text(dialect), _options(params))

    def run(
        self,
        inputs: Mapping[str, Data] | None = None,
        params: Mapping[str, object] | None = None,
        *,
        parameter_set: str | None = None,
        layouts: Mapping[str, Mapping[str, str | int | Sequence[str]]] | None = None,
        max_findings: int = 0,
        temporaries: bool = False,
        engine: Engine | str | None = None,
    ) -> Result:
        """Runs the program on paths, URLs and tables, which it never changes. Ctrl-C cancels it.

        `layouts` overrides how files are read, as in {"data": {"encoding": "windows-1252"}}.
        `max_findings` keeps only so many findings of each rule; the counts stay exact.
        `temporaries` also gives the results of a VTL script's temporary assignments.
        `engine` may be the URL of a server, as for `Engine`.
        """
        if not isinstance(inputs, Mapping | None):
            raise TypeError('give each input its name, as in run({"data": table})')
        data = dict(inputs or {})
        overrides = {name: {k: _texts(v) for k, v in layout.items()} for name, layout in (layouts or {}).items()}
        options = _options(
            params, parameter_set=parameter_set, layouts=overrides, max_findings=max_findings, all=temporaries
        )
        on = (Engine(engine) if isinstance(engine, str) else engine or _default_engine())._handle

        def start(token: Handle) -> Handle:
            capsules = streams_of(data)  # not before the token, which refuses a forked child: Polars can hang there
            given = [_input(name, source, capsules.get(name)) for name, source in data.items()]
            return Handle("edit_run", on, self._handle, (Input * len(given))(*given), len(given), options, token)

        return Result(interruptible(start))


def _input(name: str, source: Data, capsule: object) -> Input:
    if isinstance(source, Table):
        return Input(c_text(name), server_table=c_text(source.name))
    if isinstance(source, Parquet):
        return Input(c_text(name), server_parquet=c_text(source.path))
    if isinstance(source, str | os.PathLike):
        return Input(c_text(name), path=c_path(source))
    return Input(c_text(name), table=stream_in(capsule))


def _texts(value: str | int | Sequence[str]) -> list[str]:
    return [str(value)] if isinstance(value, str | int) else list(value)


def _options(params: Mapping[str, object] | None, **others: object) -> bytes:
    values = {name: None if is_missing(v) else v for name, v in (params or {}).items()}
    return json.dumps({"params": values, **others}, default=str, allow_nan=False).encode()
