"""Data that a mail or a file states for machines: e-invoices and schema.org."""
