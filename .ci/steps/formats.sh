# shellcheck shell=bash
# The shared cases for file formats.

python3 "$SHARED/cases/run.py" "$EDIT" "$SHARED"/cases/files-*.txt
