"""Leverage, residuals and influence."""

__all__: list[str] = []
