"""Selects on the config_settings of a generated repository."""

def if_setting(repository, setting, if_true, if_false):
    """Returns a select() on `setting`, a label such as "//:is_cuda_enabled" within a generated REPOSITORY."""
    return select({repository.label(setting): if_true, "//conditions:default": if_false})
