"""A module per family of image files. Each has `rasters(path)`, and imports its own decoder."""

import logging

# Damage is reported as an error; with no handler, the decoders' remarks would be printed too.
for _decoder in "imagecodecs", "tifffile":
    logging.getLogger(_decoder).addHandler(logging.NullHandler())
