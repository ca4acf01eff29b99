import numpy as np
from numpy.typing import NDArray

def distances(a: NDArray[np.uint8], b: NDArray[np.uint8], n_jobs: int) -> NDArray[np.int32]: ...
