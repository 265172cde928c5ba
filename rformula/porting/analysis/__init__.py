"""Step 3: working out which of the traced facts hold on any data.

`flow` follows the script through its branches, loops and functions, and asks `inference` about each call of
one of R's. `rules` holds what is known of those.
"""
