"""Vectors, arrays, frames and tables: their attributes, their parts, and their regrouping."""
