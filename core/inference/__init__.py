"""From a model's name to a callable, on the fastest runtime that keeps its results."""
