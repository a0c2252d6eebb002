"""The rules of file sync: what a block is made of, what fits in it, and how two sides merge."""
