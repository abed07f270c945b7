config = {"tensorrt_version": "%{tensorrt_version}"}
