#!/bin/bash
# usage: sbatch [SLURM FLAGS] shard.sbatch PATH... [RUN FLAGS]
# Runs one shard in each task of a job array, and writes its report to reports/JOB/TASK.json.
# Flags given to sbatch replace those below. Ask for GPUs there too, as with --gpus=1.
#SBATCH --job-name=scenarios
#SBATCH --array=1-8
#SBATCH --nodes=1
#SBATCH --time=1:00:00
#SBATCH --output=scenarios-%A-%a.log
set -euo pipefail

# A folder for each job, so that an earlier job's report cannot stand in for a missing one.
reports=reports/$SLURM_ARRAY_JOB_ID
mkdir -p "$reports"
echo "Task $SLURM_ARRAY_TASK_ID is on node $SLURMD_NODENAME"
exec scenario-runner run --strict --shard auto --json "$reports/$SLURM_ARRAY_TASK_ID.json" "$@"
