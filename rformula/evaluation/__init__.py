"""Trees to values: the evaluator, its environments and the built-in functions."""
