#!/usr/bin/env bash
# An SDMX file against its structure, the open-data example as its README shows it, and the XSD of rules.
set -euo pipefail

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

samples=$SHARED/formats/sdmx
"$EDIT" import "$samples/estat-tps00001-keyfamily-2.0.xml" --out "$out/rules"
"$EDIT" run "$out"/rules/*.edit --input data="$samples/estat-tps00001-compact-2.0.xml" --out "$out/flags" || test $? = 1
test "$(grep -c OBS_STATUS_code "$out/flags/errors.csv")" = 14

awk '/^```$/ { shown = 0 } shown; /^```xml$/ { shown = 1 }' docs/definitions.md | xmllint --noout --schema importers/xmlrules/rules.xsd -

cd examples/opendata
"$EDIT" run cities.edit city_population.json --input workbook=cities.xlsx --out "$out/store" --to parquet
"$EDIT" query "SELECT * FROM largest" --input largest="$out/store/largest.parquet" |
  diff - <(awk '/^```$/ { shown = 0 } shown; /^```csv$/ { shown = 1 }' README.md)
