"""The selection-level sweep: in memory, streamed, distributed and in batches."""
