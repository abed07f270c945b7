config = %{cuda_config}
