"""Pictures of results, through matplotlib, which is imported only to draw."""

__all__: list[str] = []
