"""Check, clean and aggregate statistical data.

prog = edit.compile("rules.edit")
res = prog.run({"data": frame}, params={"YEAR": 2024})
res.status, res.rules, res.findings.to_pandas()
"""

from ._errors import CompileError, Diagnostic, Error
from ._frames import Parquet, Table
from ._program import Engine, Program, compile
from ._result import Dataset, FormatRule, Result, Rule
from .vtl import run, semantic_analysis

__all__ = [
    "CompileError",
    "Dataset",
    "Diagnostic",
    "Engine",
    "Error",
    "FormatRule",
    "Parquet",
    "Program",
    "Result",
    "Rule",
    "Table",
    "compile",
    "run",
    "semantic_analysis",
]
