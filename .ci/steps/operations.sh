#!/usr/bin/env bash
# The shared cases of the data operations, and the table that the pipeline's README shows.
set -euo pipefail

python3 "$SHARED/cases/run.py" "$EDIT" "$SHARED"/cases/operations-*.txt

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cd examples/pipeline
"$EDIT" run pipeline.edit --input returns=returns.csv --input weights=weights.csv --input nace=nace.csv --out "$out"
awk '/^```$/ { shown = 0 } shown; /^```csv$/ { shown = 1 }' README.md | diff - "$out/table.csv"
