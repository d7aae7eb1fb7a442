"""Check, clean and aggregate statistical data.

prog = edit.compile("rules.edit")
res = prog.run({"data": frame}, params={"YEAR": 2024})
res.status, res.rules, res.findings.to_pandas()
"""

from ._errors import CompileError, Diagnostic, Error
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
    "Program",
    "Result",
    "Rule",
    "compile",
    "run",
    "semantic_analysis",
]
