"""Functions on labels."""

def repository_of(label):
    """Returns a label's repository part, such as "@cuda_configure", spelt so that it is valid in any repository."""
    return str(label).partition("//")[0] or "@"
