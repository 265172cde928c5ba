"""Step 1: a script or a document as statements, and what can be told from their text alone."""
