"""What other repositories must know of the toolkit while they load."""

EXE = "%{exe}"
IS_EXPECTED = %{toolkit_is_expected}
IS_PINNED = %{toolkit_is_pinned}
RELEASE = "%{cuda_release}"
