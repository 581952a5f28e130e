"""How many parameters a model has, told from its config before any weight is read or fetched."""

from pathlib import Path

from .config import Described
from .families.identify import identify
from .own_module import count_parameters


def parameters_of(described: Described, folder: Path) -> int:
    family = identify(described)  # which is far quicker, since it imports none of transformers' modules
    return family.architecture().matrix_parameters() if family else count_parameters(described, folder)
