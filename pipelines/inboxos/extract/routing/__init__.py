"""Which modules a mail belongs to, judged from its headers, labels, structure and words."""
