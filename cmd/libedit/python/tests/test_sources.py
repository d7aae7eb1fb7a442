"""The languages, inputs and outputs beyond a data frame checked by EDIT rules."""

import functools
import http.server
import json
import threading
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import edit

RULES = """
FORMAT f { FIELDS { NAME { TYPE STRING; } A { TYPE DOUBLE; } } }
PROGRAM p { INPUT f data; PARAMETER MOST DOUBLE; STEPS { VALIDATION v { INPUT data; ERROR errors; RULES {
  RECORD small { CONDITION A <= MOST; ERRMSG "large" (NAME); }
} } } }
"""
PROGRAM = edit.compile({"rules.edit": RULES})
COMPONENTS = [
    {"name": "Id", "type": "Integer", "role": "Identifier", "nullable": False},
    {"name": "Me", "type": "String", "role": "Measure", "nullable": True},
]
STRUCTURES = {"datasets": [{"name": "A", "DataStructure": COMPONENTS}]}


def too_large(data, **options):
    return PROGRAM.run({"data": data}, {"MOST": Decimal("1.5")}, **options).findings.to_polars()["VALUES"].to_list()


@pytest.mark.parametrize(
    "make",
    [
        pa.table,
        pl.DataFrame,
        pd.DataFrame,
        lambda columns: pa.table(columns | {"Me": pa.array(columns["Me"]).dictionary_encode()}),
    ],
)
def test_an_empty_string_is_not_null_in_vtl(make):
    texts = ["", None, "", '"', None, '"'] * 500
    data = make({"Id": list(range(len(texts))), "Me": texts})
    got = edit.run("R <- isnull(A);", STRUCTURES, {"A": data})["R"].data.sort_values("Id")
    assert got["bool_var"].tolist() == [text is None for text in texts]


def test_ecl():
    script = """
        people := DATASET('people', {STRING name; INTEGER age}, CSV(HEADING(1)));
        OUTPUT(SORT(people(age >= 18), name), NAMED('adults'));
        OUTPUT(SUM(people, age), NAMED('years'));"""
    people = pl.DataFrame({"name": ["c", "b", "a"], "age": [40, 7, 18]})
    result = edit.compile({"people.ecl": script}).run({"people": people})
    assert result["adults"].to_polars().rows() == [("a", 18), ("c", 40)]
    assert result.scalars == {"years": 65}


def test_a_url(tmp_path):
    (tmp_path / "data.csv").write_text("NAME,A\nx,1\ny,2\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        assert too_large(f"{site}/data.csv") == ["NAME=y"]
        with pytest.raises(edit.Error, match="404"):
            too_large(f"{site}/other.csv")
        server.shutdown()


def test_layouts(tmp_path):
    file = tmp_path / "data.csv"
    file.write_text("made today\nNAME~A\né~1,6\nx~n/a\ny~-\n", encoding="windows-1252")
    layout = {"encoding": "windows-1252", "skip": 1, "separator": "~", "missing": ["n/a", "-"], "header": True}
    result = PROGRAM.run({"data": file}, {"MOST": 1.5}, layouts={"data": layout})
    assert (result.rules, result.format_rules) == ([("v", "small", "Error", 0, 1, 2)], [])
    assert result.findings.to_polars()["VALUES"][0] == "NAME=é"
    with pytest.raises(edit.Error, match=r"(?i)colour"):
        too_large(file, layouts={"data": {"colour": "red"}})


def test_sql():
    assert "1234.5" in PROGRAM.sql(params={"MOST": 1234.5})
    with pytest.raises(edit.Error, match="dialect"):
        PROGRAM.sql("other")


def test_write(tmp_path):
    result = PROGRAM.run({"data": pl.DataFrame({"NAME": ["x"], "A": [2]})}, {"MOST": 1})
    result.write(tmp_path / "a")
    result.write(tmp_path / "b", "parquet")
    assert json.loads((tmp_path / "a/summary.json").read_text())["status"] == "failed"
    assert pl.read_csv(tmp_path / "a/errors.csv")["VALUES"].to_list() == ["NAME=x"]
    assert pl.read_parquet(tmp_path / "b/errors.parquet")["VALUES"].to_list() == ["NAME=x"]


def test_value_domains():
    domain = {"name": "Countries", "type": "String", "setlist": ["DE", "FR"]}
    data = {"A": pd.DataFrame({"Id": [1, 2], "Me": ["US", "FR"]})}
    results = edit.run("R <- A[filter Me in Countries];", STRUCTURES, data, value_domains=domain)
    assert results["R"].data["Id"].tolist() == [2]


def test_a_folder_of_datapoints(tmp_path):
    (tmp_path / "A.csv").write_text("Id,Me\n1,x\n")
    assert edit.run("R <- A;", STRUCTURES, tmp_path)["R"].data["Me"].tolist() == ["x"]


def test_the_example_in_the_docs(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[4])
    exec(Path("docs/python.md").read_text().split("```python\n")[1].split("```")[0], {})
    assert capsys.readouterr().out.startswith("failed [Rule(")
