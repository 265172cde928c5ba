"""R's base graphics, drawn with matplotlib."""
