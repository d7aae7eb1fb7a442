# shellcheck shell=bash
# Puts xmllint on the PATH, to check the XSD of rules.

conda_tool libxml2 2.15.4
