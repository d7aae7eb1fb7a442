import os
import uuid

import pyarrow as pa
import pytest

import edit

SERVER = os.environ.get("EDIT_TEST_POSTGRES")
PROGRAM = edit.compile({"rules.edit": """
    FORMAT f { KEYS ID; FIELDS { ID { TYPE NUMBER; } A { TYPE DOUBLE; } } }
    PROGRAM p { INPUT f data; STEPS {
      VALIDATION v { INPUT data; RULES { RECORD positive { CONDITION A > 0; } } }
      DATAOPERATION c { COPY { INPUT data; OUTPUT kept; } }
    } }"""})  # fmt: skip


@pytest.mark.skipif(not SERVER, reason="EDIT_TEST_POSTGRES names no server")
def test_a_frame_goes_to_postgres_and_is_checked_there():
    prefix = f"public.t{uuid.uuid4().hex}_"
    with PROGRAM.run({"data": pa.table({"ID": [1, 2], "A": [1.5, -1]})}, engine=SERVER) as result:
        result.write_tables(prefix)
    result = PROGRAM.run({"data": edit.Table(prefix + "kept")}, engine=edit.Engine(SERVER))
    assert result.findings.to_arrow()["KEYS"].to_pylist() == ["ID=2"]


@pytest.mark.parametrize("place", [edit.Table("no.such"), edit.Parquet("no/such")])
def test_a_place_on_a_server_needs_one(place):
    with pytest.raises(edit.Error, match=r"input data \(no.such\)"):
        PROGRAM.run({"data": place})


def test_the_header_of_a_message(tmp_path):
    PROGRAM.run({"data": pa.table({"ID": [1], "A": [2]})}).write(tmp_path, "sdmx-csv", dataflow="T:F(1.0)")
    assert (tmp_path / "kept.csv").read_text().splitlines()[1] == "dataflow,T:F(1.0),I,1,2"
