"""The one integer type that compiled functions pass to each other."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

# In compiled code `int(x)` keeps a narrow or unsigned type, and a literal has a type of its own;
# each such type would compile the function that receives it again.
as_int = cast(Callable[[Any], int], np.int64)
