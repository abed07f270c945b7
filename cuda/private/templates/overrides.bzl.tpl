"""The check that override_repo lists every sibling repository."""

load("%{cuda_configure}//cuda/private/packages:hermetic.bzl", "define_overrides_aspect", "define_overrides_check")
load("//private:repository.bzl", "REPOSITORY")

_overrides_aspect = define_overrides_aspect(REPOSITORY)

overrides_check = define_overrides_check(_overrides_aspect)
