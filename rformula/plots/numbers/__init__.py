"""What pictures show, for Python's and for scripts' alike. Nothing here draws."""
