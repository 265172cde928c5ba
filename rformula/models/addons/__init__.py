"""What scripts load from car, lmtest and sandwich."""

__all__: list[str] = []
