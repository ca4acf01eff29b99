"""The `etalonic` command."""
