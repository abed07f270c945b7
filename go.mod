module cuda_configure

go 1.24.0

require (
	github.com/agnivade/levenshtein v1.2.1
	github.com/bazelbuild/buildtools v0.0.0-20250930140053-2eb4fccefb52
)
