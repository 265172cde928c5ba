"""broom's tidy, glance and augment."""

from rformula.models.broom.generics import augment, glance, tidy

__all__ = ["augment", "glance", "tidy"]
