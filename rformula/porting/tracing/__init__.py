"""Step 2: running the script once, to note what kind of value each expression has."""
