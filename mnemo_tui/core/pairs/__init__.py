"""Which texts are worth comparing, and whether two repeat or contradict each other."""
