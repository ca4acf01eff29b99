"""A module per family of image files. Each has `rasters(path)`, and imports its own decoder."""
