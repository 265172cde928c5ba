"""R's random streams."""

__all__: list[str] = []
