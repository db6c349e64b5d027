"""Names for NumPy's arrays, for annotations in modules that must not load NumPy."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Integers, of a width that is chosen as the program runs.
Array: TypeAlias = "NDArray[Any]"
