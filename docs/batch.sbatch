#!/usr/bin/env bash
# Shares one batch among the tasks of a job array. Give it the arguments of `diptych batch`:
#   sbatch --array=0-7 --gpus=1 batch.sbatch photos --out-dir augmented --count 10 --preset imagenet
#SBATCH --job-name=diptych
#SBATCH --array=0-3
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --output=diptych-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
set -euo pipefail

# Diptych sees the whole node's memory, so tell it about the job's. Decoders and encoders need the other half.
cpus=${SLURM_CPUS_PER_TASK:-1}
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus))}
limits=(--threads "$cpus")
((megabytes == 0)) || limits+=(--memory "$((megabytes / 2))M")

exec "${DIPTYCH:-diptych}" batch "${limits[@]}" "$@"
