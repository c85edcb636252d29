"""Tables and mail as files for other programs."""
