"""The files in a mail and their text."""
