"""Random draws that are R's, and the F test with its power and its simulation."""

__all__: list[str] = []
