"""One module for each judgement: its examples, its settings and its figures."""
