from .bits import hamming as hamming
from .bits import pack as pack
from .classifier import ContainerClassifier as ContainerClassifier
from .forest import ContainerForestClassifier as ContainerForestClassifier
from .sharpness import Focus as Focus
from .sharpness import focus as focus
from .tiles import TileEncoder as TileEncoder
from .tree import ContainerTreeClassifier as ContainerTreeClassifier
