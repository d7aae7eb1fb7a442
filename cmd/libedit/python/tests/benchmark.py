"""Times the benchmark's survey, already in a Polars frame, beside pandera: benchmark.py BENCH DATA.

BENCH has with_pandera.py and workloads/, and DATA what its generator wrote.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import polars as pl

import edit


def main(bench: Path, data: Path) -> None:
    sys.path.append(str(bench))
    peer = importlib.import_module("with_pandera")
    schema = dict.fromkeys(["COST", "FEES", "TRAVEL", "OTHER"], peer.MONEY)
    frames = {name: pl.read_csv(data / f"{name}.csv") for name in ("countries", "nuts", "nace")}
    frames["survey"] = pl.read_csv(data / "survey.csv", schema_overrides=schema)

    def with_pandera() -> int:
        with patch("polars.read_csv", lambda path, **_: frames[path.stem]):
            return sum(map(len, peer.survey(data)))

    def with_edit() -> int:
        return len(edit.compile(bench / "workloads/survey.edit").run(frames).findings.to_polars())

    contenders: dict[str, Callable[[], int]] = {"pandera": with_pandera, "edit": with_edit}
    rounds: dict[str, list[tuple[float, float, int]]] = {name: [] for name in contenders}
    for _ in range(5):
        for name, check in contenders.items():
            wall, cpu = time.perf_counter(), time.process_time()
            findings = check()
            rounds[name].append((time.perf_counter() - wall, time.process_time() - cpu, findings))
    for name, figures in rounds.items():
        wall, cpu, found = map(statistics.median, zip(*figures, strict=True))
        print(f"{name:8} {wall:.3f} s, {cpu:.3f} s of CPU, {found} findings")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
