python3 "$SHARED/cases/run.py" "$EDIT" "$SHARED"/cases/operations-scripts.txt
