"""Step 5: running the port, writing again what prints otherwise than the script, and reporting."""
