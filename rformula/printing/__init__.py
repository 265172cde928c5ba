"""Results as the text that R prints. Importing this stage registers every printer."""
