from . import ahp as ahp
from . import containers as containers
from . import fuzzy as fuzzy
from . import hamming as hamming
from . import images as images
from . import model as model
from . import nn as nn
from . import online as online
from . import sweep as sweep
from . import sweep_blocks as sweep_blocks
from . import trees as trees

__version__: str

def thread_count(n_jobs: int) -> int: ...
def active_tier() -> str: ...
def supported_tiers() -> list[str]: ...
def use_tier(tier: str) -> None: ...
