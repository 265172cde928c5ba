"""R scripts as readable Python, chosen by watching the script run, and proved by running both.

`translation` takes a script through five steps. Each is a folder, and imports only from those before it:
`reading`, `tracing`, `analysis`, `writing` and `proving`.
"""
