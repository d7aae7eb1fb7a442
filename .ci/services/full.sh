# shellcheck shell=bash
# Has the tests of load and of crashes run at their full size.

export EDIT_TEST_FULL=1
