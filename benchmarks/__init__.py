"""Times each feature through the CLI, beside its peer in the same run. Run it on an otherwise idle machine."""
