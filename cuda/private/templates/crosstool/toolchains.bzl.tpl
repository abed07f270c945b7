"""What cudaconf found out about the compilers."""

TOOLCHAINS = %{toolchains}

EXE = "%{exe}"
