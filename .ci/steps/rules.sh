python3 "$SHARED/cases/run.py" "$EDIT" "$SHARED"/cases/rules-*.txt
