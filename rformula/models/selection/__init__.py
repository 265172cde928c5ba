"""Dropping and adding terms."""

__all__: list[str] = []
