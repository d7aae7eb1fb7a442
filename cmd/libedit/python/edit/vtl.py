"""VTL through two functions that are shaped like those of the vtlengine package."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ._errors import Error
from ._frames import Data
from ._program import Definitions, Program, compile

if TYPE_CHECKING:
    import pandas

_Document = Mapping[str, Any] | str | os.PathLike[str]
Documents = _Document | Sequence[_Document]
Datapoints = Mapping[str, Data] | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class Component(NamedTuple):
    name: str
    data_type: str
    role: str
    nullable: bool


class Dataset(NamedTuple):
    name: str
    components: dict[str, Component]
    data: "pandas.DataFrame | None" = None


class Scalar(NamedTuple):
    name: str
    data_type: str
    value: Any = None


def semantic_analysis(
    script: str | os.PathLike[str],
    data_structures: Documents,
    value_domains: Documents | None = None,
    external_routines: Documents | None = None,
) -> dict[str, Dataset | Scalar]:
    """Returns the structure of each result of a script, with no data. A string is the script's text."""
    return _results(_compile(script, data_structures, value_domains, external_routines).schema, {})


def run(
    script: str | os.PathLike[str],
    data_structures: Documents,
    datapoints: Datapoints,
    value_domains: Documents | None = None,
    external_routines: Documents | None = None,
    *,
    return_only_persistent: bool = True,
    output_folder: str | os.PathLike[str] | None = None,
    scalar_values: Mapping[str, object] | None = None,
) -> dict[str, Dataset | Scalar]:
    """Returns the results of a script, with their data as pandas frames or else in `output_folder`."""
    program = _compile(script, data_structures, value_domains, external_routines)
    if not isinstance(datapoints, Mapping):
        datapoints = {Path(file).stem: file for path in _listed(datapoints) for file in _files(path, "*.csv")}
    with program.run(datapoints, scalar_values, temporaries=not return_only_persistent) as result:
        if result.format_rules:
            # These callers get no status, so bad input must not pass unseen.
            first = result["format_errors"].to_arrow().slice(0, 1).to_pylist()[0]
            raise Error("input {DATASET}, record {ROW}: {MESSAGE} ({VALUES})".format(**first))
        if output_folder is not None:
            result.write(output_folder)
            return _results(result.summary, {})
        return _results(result.summary, {name: result[name].to_pandas() for name in result if name not in _LOGS})


_LOGS = ("format_errors",)


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return [value] if isinstance(value, str | os.PathLike | Mapping) else list(value)


def _compile(
    script: str | os.PathLike[str], structures: Documents, domains: Documents | None, routines: Documents | None
) -> Program:
    definitions: list[Definitions] = [{"script.vtl": script} if isinstance(script, str) else script]
    for kind, documents in (("data_structures", structures), ("value_domains", domains)):
        for i, document in enumerate(_listed(documents), 1):
            definitions += (
                [{f"{kind}_{i}.json": json.dumps(document)}]
                if isinstance(document, Mapping)
                else _files(document, "*.json")
            )
    for routine in _listed(routines):
        definitions += (
            [{f"{routine['name']}.sql": routine["query"]}] if isinstance(routine, Mapping) else _files(routine, "*.sql")
        )
    return compile(*definitions)


def _files(path: str | os.PathLike[str], pattern: str) -> Sequence[str | os.PathLike[str]]:
    return sorted(Path(path).glob(pattern)) if os.path.isdir(path) else [path]


def _results(summary: Mapping[str, Any], frames: Mapping[str, "pandas.DataFrame"]) -> dict[str, Dataset | Scalar]:
    results: dict[str, Dataset | Scalar] = {}
    for name, dataset in summary["datasets"].items():
        if name not in _LOGS:
            results[name] = Dataset(name, {f["name"]: _component(f) for f in dataset["fields"]}, frames.get(name))
    return results | {name: Scalar(name, s["type"], s.get("value")) for name, s in summary["scalars"].items()}


def _component(field: Mapping[str, Any]) -> Component:
    nullable = field["role"] != "Identifier" and not field.get("mandatory")
    return Component(field["name"], field["type"], field["role"], nullable)
