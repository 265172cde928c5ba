"""R scripts as readable Python, chosen by watching the script run, and proved by running both."""
