"""The same memory on every machine, over git."""
