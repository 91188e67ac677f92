#!/usr/bin/env bash
# One node. Submitting it again continues where the time limit stopped it.
# usage: sbatch --cpus-per-task=64 --time=2:00:00 node.sbatch RESULT.h5 MODEL|STUDY.ini [OPTION...]
#SBATCH --job-name=gpssmc
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --signal=B:USR1@60
set -euo pipefail

result=$1
shift
# With exec, the signal to the batch shell reaches gpssmc.
exec "${GPSSMC:-gpssmc}" run "$@" --output "$result" --resume
