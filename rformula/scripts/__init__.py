"""Running R scripts: the session, functions written in R, and the commands that only scripts may call."""
