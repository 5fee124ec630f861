#!/bin/bash
# usage: note-real-runs.sh REPORT TRACE [RECORD]
# Adds to the record behind the reference's "has run on" each function that a passing case was seen to call.
# REPORT and TRACE are what one `scenario-runner run --json REPORT --trace TRACE` wrote. It needs jq.
set -euo pipefail

report=${1:?usage: note-real-runs.sh REPORT TRACE [RECORD]}
trace=${2:?usage: note-real-runs.sh REPORT TRACE [RECORD]}
record=${3:-$(dirname "$0")/../src/manual/real_runs.tsv}

seen=$(jq --raw-output --slurpfile reports "$report" '
  $reports[0] as $report
  | .otherData.invocation as $run
  | if $report.invocations != [$run] then error("the report and the trace are not of one run") else . end
  | if $run.backend == "cpu" then error("cpu is no real runtime") else . end
  | ($report.cases | map(select(.verdict == "pass")) | INDEX(.id)) as $passed
  | (.traceEvents | map(select(.name == "process_name")) | INDEX(.pid)) as $processes
  | {hip: "roctx", cuda: "nvtx"}[$run.backend] as $markers
  | [.traceEvents[]
    | select(.cat and (.args.unfinished | not))
    | $passed[$processes[.pid | tostring].args.name | sub(" \\(PID \\d+\\)$"; "")] as $case
    | select($case)
    | if .cat == "call" then .name
      elif any($case.notes[]?; contains("did nothing")) then empty
      elif .cat == "mark" then $markers + "MarkA"
      elif .cat == "range" then $markers + ("RangePushA", "RangePop")
      else empty end]
  | unique[]
  # On the simulated device, test libraries stand in for these.
  | select(test("^(hipFile|roctx)") and $run.simulated | not)
  | ["\($run.backend | ascii_upcase) \($run.runtime_version / 100 | floor).\($run.runtime_version % 100)",
     $run.devices[0].name, ($run.devices | length), .]
  | @tsv' "$trace")

touch "$record"
LC_ALL=C sort --unique --output "$record" "$record" - <<<"${seen:?no passing case made a call}"
