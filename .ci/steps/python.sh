# Builds the wheel, and tests it from outside the checkout, with the C library in it.
conda=$TOOLS/python-3.12
[ -d "$conda/bin" ] || micromamba create --quiet --yes --prefix "$conda" --channel conda-forge \
	python=3.12 pip hatchling pytest ruff mypy pandas polars pyarrow python-duckdb nbclient ipykernel
PATH=$conda/bin:$PATH
repository=$PWD site=$WORK/site

ruff check --no-cache .
ruff format --no-cache --check .
mypy --cache-dir "$WORK/mypy"

pip wheel --quiet --no-build-isolation --no-index --wheel-dir "$WORK/wheel" .
pip install --quiet --no-index --target "$site" "$WORK"/wheel/*.whl
export PYTHONPATH=$site
cd "$WORK"
pytest -q -p no:cacheprovider "$repository/cmd/libedit/python/tests"
jupyter execute "$repository/examples/notebook/survey.ipynb"

if nm --dynamic --defined-only "$site/edit/libedit.so" | grep -v ' edit_'; then exit 1; fi
cc -Wall -Werror -o check "$repository/examples/c/check.c" -I"$site/edit" -L"$site/edit" -ledit -Wl,-rpath,"$site/edit"
./check "$repository/examples/survey" | grep -x '4 findings'
