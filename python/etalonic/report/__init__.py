"""Results as text, JSON, plots and self-contained pages. A module per topic."""
