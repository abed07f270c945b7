"""What the repository rule knows from its attributes and variables."""

def _label(label):
    """Spells a label of this repository so that it is valid in any other, whatever name this one has there."""
    return str(Label(label))

REPOSITORY = struct(
    exe = "%{exe}",
    label = _label,
%{repository_fields})
