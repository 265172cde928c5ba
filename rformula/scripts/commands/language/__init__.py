"""The language itself: assignment, control, functions, environments, classes, conditions and packages."""
