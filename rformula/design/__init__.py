"""A formula and data to columns: terms, the model frame, coding, and the bridge to formulaic."""
