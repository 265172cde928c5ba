"""Files, Arrow tables and Dask frames as pandas frames, whole or a part at a time."""
