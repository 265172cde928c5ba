"""Values as text, and text to and from files."""
