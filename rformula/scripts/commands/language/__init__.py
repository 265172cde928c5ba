"""The language itself: control, functions, code, environments, classes, conditions, packages and options."""
