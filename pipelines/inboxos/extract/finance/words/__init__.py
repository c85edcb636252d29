"""Word lists, one language after another: en, de, fr, es, it, nl, pt, pl, then the Nordic ones."""
