"""All durable state: a folder or a bucket, with the archive, cursors, ledger, leases and results on top."""
