"""Process diagnosis and quality grading from images, small tables and expert judgment."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
