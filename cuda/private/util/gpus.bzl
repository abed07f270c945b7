"""Constants that the GPU test macros share with the repository that describes this machine's GPUs."""

GPUS_REPOSITORY = "cuda_configure_gpus"

# The most GPUs that one test can ask for. The repository has a constraint for each count up to this.
MAX_GPUS = 72
