#!/bin/bash
# usage: git bisect run bisect.sh [--like GOOD.json] BUILD PATH... --library LIBRARY [RUN FLAGS]
# Builds a runtime with the shell command BUILD, and tells git whether the scenarios find it good.
# A commit is bad if a case fails there. With --like, it is bad if `compare` finds a change from that report.
# It needs jq.
set -uo pipefail

readonly good=0 bad=1 untestable=125 give_up=255

end_with() {
  echo "bisect.sh: $2" >&2
  exit "$1"
}

baseline=
if [[ ${1-} == --like && $# -ge 2 ]]; then
  baseline=$2
  shift 2
fi
[[ $# -ge 2 ]] || end_with $give_up "usage: bisect.sh [--like GOOD.json] BUILD PATH... --library LIBRARY [RUN FLAGS]"
build=$1
shift
command -v jq >/dev/null || end_with $give_up "jq is not installed"
if [[ -n $baseline ]] && ! jq -e 'all(.invocations[]; .observed)' "$baseline" >/dev/null; then
  end_with $give_up "$baseline is not a report of 'run --observe'"
fi

folder=$(mktemp -d) || exit $give_up
trap 'rm -rf "$folder"' EXIT
report=$folder/report.json

bash -c "$build" || end_with $untestable "this commit does not build"

scenario-runner run ${baseline:+--observe} --json "$report" "$@"
case $? in
  0 | 1) ;;
  3) end_with $untestable "the runner could not test this build" ;;
  *) end_with $give_up "the command is wrong, or the run was stopped" ;;
esac

# The ids of a report's cases that have one of these verdicts.
cases_that() {
  jq -r '.cases[] | select(.verdict | IN($ARGS.positional[])) | .id' "$1" --args "${@:2}" | sort
}

if [[ -z $baseline ]]; then
  # What is known to fail is often the very bug, so the exit code of the run will not do.
  [[ -z $(cases_that "$report" fail crash hang flaky known_failure) ]] || exit $bad
  [[ -z $(cases_that "$report" skip) ]] || end_with $untestable "a case was skipped, which is no pass"
  exit $good
fi

if [[ -n $(comm -13 <(cases_that "$baseline" skip) <(cases_that "$report" skip)) ]]; then
  end_with $untestable "a case that ran in $baseline was skipped"
fi
scenario-runner compare --no-metrics "$baseline" "$report"
case $? in
  0) exit $good ;;
  1) exit $bad ;;
  *) end_with $give_up "the reports cannot be compared" ;;
esac
