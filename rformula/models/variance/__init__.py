"""Analysis of variance: aov, its strata, and comparisons of means."""

__all__: list[str] = []
