#!/usr/bin/env bash
# Builds libedit.so and libedit_duckdb.so into a folder: build.sh DIR. It needs Linux, Go and a C++ compiler.
#
# DuckDB is a library of its own because Go forces static thread-local storage on
# its library, and dlopen has no room there for DuckDB's. Its symbols get a
# version of ours, so that a process can hold another DuckDB too.
set -euo pipefail
mkdir -p "${1:?name the folder to build into}"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

module=go.duckdb.org/libduckdb/linux-$(go env GOARCH)
go mod download "$module"
archives=$(go list -m -f '{{.Dir}}' "$module")

echo 'EDIT_DUCKDB { global: duckdb_*; local: *; };' >"$work/duckdb.map"
cat >"$work/start.c" <<'C'
int duckdb_register_static_extensions(void);
__attribute__((constructor)) static void start(void) { duckdb_register_static_extensions(); }
C
"$(go env CC)" -shared -fPIC -s -o "$out/libedit_duckdb.so" "$work/start.c" "$archives/static_extension_loader.c" \
	-Wl,-soname,libedit_duckdb.so,--version-script="$work/duckdb.map",--gc-sections,--no-undefined \
	-Wl,--whole-archive "$archives/libduckdb_static.a" -Wl,--no-whole-archive \
	-Wl,--start-group "$archives"/*.a -Wl,--end-group -lstdc++ -lm -ldl -lpthread

# The driver asks for -lduckdb.
ln -s "$out/libedit_duckdb.so" "$work/libduckdb.so"
echo '{ global: edit_*; local: *; };' >"$work/edit.map"
LIBRARY_PATH=$work${LIBRARY_PATH:+:$LIBRARY_PATH} go build -buildmode=c-shared -tags duckdb_use_lib -o "$work/libedit.so" \
	-ldflags "-s -w -extldflags=-Wl,-soname,libedit.so,-rpath,\$ORIGIN,--version-script=$work/edit.map" .
mv "$work/libedit.so" "$out"
cp edit.h ../../edit/internal/duck/arrow_abi.h "$out"
