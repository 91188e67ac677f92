#!/usr/bin/env bash
# Several nodes. Shortly before the time limit the study is saved and the job requeued, until it is done.
# usage: sbatch --nodes=100 --cpus-per-task=64 --time=2:00:00 mpi.sbatch RESULT.h5 MODEL|STUDY.ini [OPTION...]
# Where srun's default does not start MPI programs, set SLURM_MPI_TYPE (often to pmix).
#SBATCH --job-name=gpssmc
#SBATCH --ntasks-per-node=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
set -uo pipefail

result=$1
shift
# Since Slurm 22.05, srun does not take --cpus-per-task from sbatch.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${GPSSMC:-gpssmc}" run "$@" --output "$result" --resume &
step=$!

# Status 4 also means the cap of --precision, which a requeue would only meet again.
out_of_time=false
trap 'out_of_time=true; kill -USR1 "$step"' USR1
while kill -0 "$step" 2>/dev/null; do wait "$step"; done
wait "$step"
status=$?

if ((status == 4)) && $out_of_time; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
