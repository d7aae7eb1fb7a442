python3 "$SHARED/vtl/run.py" --edit "$EDIT" "$SHARED"/vtl/*.jsonl
