import datetime
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import edit

RULES = """
FORMAT f { FIELDS { ID { TYPE NUMBER; LENGTH 6; } A { TYPE DOUBLE; } B { TYPE DOUBLE; LENGTH 5.2; } } }
PROGRAM p { INPUT f data; PARAMETER TOTAL DOUBLE; STEPS { VALIDATION v { INPUT data; ERROR errors; RULES {
  RECORD adds_up { CONDITION A + B = TOTAL; ERRMSG "wrong" (A, B); }
} } } }
"""
PROGRAM = edit.compile({"rules.edit": RULES})
UNION = pa.UnionArray.from_dense(
    pa.array([0, 1, 0], pa.int8()), pa.array([0, 0, 1], pa.int32()), [pa.array([1.5, None]), pa.array(["x"])]
)
COLUMNS = {"ID": [1, 2, 3], "A": [0.1, 0.2, float("nan")], "B": [0.2, 0.2, 0.2]}


def check(table):
    return PROGRAM.run({"data": table}, params={"TOTAL": 0.3})


def from_duckdb(columns):
    return duckdb.from_arrow(pa.table(columns))


# The first thousand records take another way through the loader than the rest.
@pytest.mark.parametrize("times", [1, 20_000])
@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, from_duckdb])
def test_floats_are_the_decimals_that_they_print_as(make, times):
    result = check(make({name: values * times for name, values in COLUMNS.items()}))
    assert result.status == "failed"
    assert result.rules == [("v", "adds_up", "Error", times, times, times)]
    assert result.findings.to_pandas()["ROW"].tolist()[:2] == [2, 3]
    assert result["ERRORS"].to_polars()["VALUES"][0] == "A=0.2; B=0.2"


@pytest.mark.parametrize(
    ("kind", "values", "texts"),
    [
        ("NUMBER; LENGTH 3", pa.array([1.0, None, 1.5, 1e3, float("inf")]), ["1", "", "1.5", "1000", "+Inf"]),
        ("NUMBER; LENGTH 3", pa.array([-999, 1000, -(2**63), None]), ["-999", "1000", str(-(2**63)), ""]),
        ("DOUBLE", pa.array([0.1 + 0.2, 1e-7, 1e20]), ["0.30000000000000004", "0.0000001", "1" + "0" * 20]),
        ("NUMBER; LENGTH 3", pa.array([-999, 999]), ["-999", "999"]),
        ("NUMBER; LENGTH 3", pa.array([-1000, 999]), ["-1000", "999"]),
        ("NUMBER", pa.array([-(2**63), 1]), [str(-(2**63)), "1"]),
        ("NUMBER", pa.array([1.0, 1.5]), ["1", "1.5"]),
        ("DOUBLE; LENGTH 4.2", pa.array([1.0, -99.25, 0.5]), ["1", "-99.25", "0.5"]),
        ("DOUBLE; LENGTH 4.2", pa.array([1.0, 0.125]), ["1", "0.125"]),
        ("DOUBLE; LENGTH 4.1", pa.array([Decimal("1.50"), Decimal("-2.25")]), ["1.5", "-2.25"]),
        ("DOUBLE; LENGTH 4.2", pa.array([Decimal("1.50"), Decimal("-2.25")]), ["1.5", "-2.25"]),
        ("STRING", pa.array(["", None, " a"]), ['""', "", " a"]),
        ("DOUBLE", pa.array([0.1, 2.5], pa.float32()), ["0.1", "2.5"]),
        ("DOUBLE", pa.array([Decimal("-1.50"), Decimal(10**30), None]), ["-1.5", "1" + "0" * 30, ""]),
        ("NUMBER", pa.array([" 7 ", "n/a", None]).dictionary_encode(), ["7", "n/a", ""]),
        (
            "STRING; LENGTH 2",
            pa.array(["é", "a long text indeed", None], pa.string_view()),
            ["é", "a long text indeed", ""],
        ),
        ("STRING", pa.array([12.0, 0.5]), ["12", "0.5"]),
        ("DATE", pa.array([datetime.datetime(2024, 2, 29), None]), ["2024-02-29", ""]),
        ("DATE", pa.array([1_709_145_000, None], pa.timestamp("s", "+05:30")), ["2024-02-29", ""]),
        ("STRING", pc.run_end_encode(pa.array(["a", "a", None])), ["a", "a", ""]),
        ("DOUBLE", UNION, ["1.5", "x", ""]),
        ("STRING", pa.array([bytes(16), None], pa.uuid()), ["00000000-0000-0000-0000-000000000000", ""]),
        ("BOOLEAN", pa.array([True, False, None]), ["true", "false", ""]),
    ],
)
def test_a_table_gets_the_verdicts_of_a_file(kind, values, texts, tmp_path):
    program = edit.compile({"r.edit": f"""
        FORMAT f {{ FIELDS {{ ID {{ TYPE NUMBER; }} X {{ TYPE {kind}; }} }} }}
        PROGRAM p {{ INPUT f data; STEPS {{ VALIDATION v {{ INPUT data; ERROR errors; RULES {{
          RECORD show {{ CONDITION ID < 0; ERRMSG "is" (X); }} }} }} }} }}"""})  # fmt: skip
    picks = [i % len(texts) for i in range(3000)]
    file = tmp_path / "data.csv"
    file.write_text("ID,X\n" + "".join(f"{i},{texts[pick]}\n" for i, pick in enumerate(picks)))
    array = pa.concat_arrays([values] * (3000 // len(texts)))
    got, want = program.run({"data": pa.table({"ID": range(3000), "X": array})}), program.run({"data": file})
    assert got.findings.to_arrow().num_rows >= 3000
    assert got.findings.to_arrow() == want.findings.to_arrow()


def test_pandas_with_mixed_types_and_a_named_index():
    frame = pd.DataFrame({"ID": [1, 2], "A": [0.1, "n/a"], "B": 0.2}).set_index("ID")
    assert check(frame).format_rules == [("data", "type", 1)]


def test_a_polars_column_of_nulls(monkeypatch):
    frame = pl.DataFrame({"ID": [1], "A": [None], "B": [0.2]})
    assert check(frame).rules[0].unknown == 1
    monkeypatch.delitem(sys.modules, "pyarrow")
    assert check(frame).rules[0].unknown == 1


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, pd.NaT])
def test_a_missing_parameter_is_null(missing):
    assert PROGRAM.run({"data": pa.table(COLUMNS)}, params={"TOTAL": missing}).rules[0].unknown == 3


def test_an_empty_table_passes():
    result = check(pa.table(COLUMNS).slice(0, 0))
    assert (result.status, len(result.findings.to_pandas())) == ("passed", 0)


def test_mistakes_raise_with_their_places():
    with pytest.raises(edit.CompileError) as raised:
        edit.compile({"rules.edit": RULES.replace("A + B", "A + C")})
    assert [(d.file, d.line, d.kind) for d in raised.value.diagnostics] == [("rules.edit", 4, "semantic")]
    with pytest.raises(edit.Error, match="missing column"):
        check(pl.DataFrame({"ID": [1]}))


def test_frames_outlast_the_result():
    with check(pa.table(COLUMNS)) as result:
        reader = pa.RecordBatchReader.from_stream(result.findings)
    assert reader.read_all().num_rows == 2
    assert "<td>adds_up</td>" in result._repr_html_()
    with pytest.raises(edit.Error, match="closed"):
        result.findings.to_arrow()


def test_ctrl_c_cancels_a_run_while_other_threads_go_on():
    table, reading = pa.table(COLUMNS), threading.Event()

    def endless():
        while True:
            reading.set()
            yield table.to_batches()[0]

    threading.Thread(target=lambda: reading.wait() and os.kill(os.getpid(), signal.SIGINT), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        check(pa.RecordBatchReader.from_batches(table.schema, endless()))
    for thread in threading.enumerate():
        if thread.name == "edit":
            thread.join(20)
            assert not thread.is_alive()
    assert check(table).status == "failed"


def use_in_child(frame):
    with pytest.raises(edit.Error, match="spawn"):
        edit.compile({"rules.edit": RULES})
    with pytest.raises(edit.Error, match="spawn"):
        check(frame)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_told_to_use_spawn():
    frame = pl.DataFrame(COLUMNS)
    check(frame)
    child = multiprocessing.get_context("fork").Process(target=use_in_child, args=[frame], daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_program_cannot_go_to_another_process():
    with pytest.raises(TypeError, match="compile in each process"):
        pickle.dumps(PROGRAM)


def test_runs_let_go_of_their_inputs():
    before = pa.total_allocated_bytes()
    check(
        pa.table(
            {name: values * 20_000 for name, values in COLUMNS.items()}
            | {"C": pa.array(["x"] * 60_000).dictionary_encode()}
        )
    )
    assert pa.total_allocated_bytes() <= before


@pytest.mark.parametrize("order", ["duckdb", "edit"])
def test_duckdb_may_come_first_or_last(order):
    steps = ["import duckdb; assert duckdb.sql('select 42').fetchone() == (42,)", "import edit; edit.Engine()"]
    subprocess.run([sys.executable, "-c", "\n".join(steps if order == "duckdb" else steps[::-1])], check=True)


COMPONENTS = [
    {"name": "Id_1", "type": "Integer", "role": "Identifier", "nullable": False},
    {"name": "Me_1", "type": "Number", "role": "Measure", "nullable": True},
]
STRUCTURES = {"datasets": [{"name": name, "DataStructure": COMPONENTS} for name in ("A", "B")]}
SCRIPT = "T := A + B; R <- T * 10;"


def test_semantic_analysis():
    results = edit.semantic_analysis(script=SCRIPT, data_structures=STRUCTURES)
    assert sorted(results) == ["R", "T"]
    assert results["R"].components["Me_1"] == ("Me_1", "Number", "Measure", True)


def test_vtl_on_two_relations_of_one_connection():
    data = {
        name: duckdb.sql(f"select range as Id_1, {v} as Me_1 from range(5000)") for name, v in (("A", 0.1), ("B", 0.2))
    }
    results = edit.run(script=SCRIPT, data_structures=STRUCTURES, datapoints=data)
    assert list(results) == ["R"]
    assert results["R"].data["Me_1"].tolist() == [3.0] * 5000
    assert sorted(edit.run(SCRIPT, STRUCTURES, data, return_only_persistent=False)) == ["R", "T"]


def test_vtl_refuses_data_that_breaks_its_structure():
    frame = pd.DataFrame({"Id_1": [1, 1], "Me_1": [1, 2]})
    with pytest.raises(edit.Error, match="A"):
        edit.run(SCRIPT, STRUCTURES, {"A": frame, "B": frame.head(1)})
