"""broom's tidy, glance and augment."""

__all__: list[str] = []
