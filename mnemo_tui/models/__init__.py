"""The embedding model and the optional language model."""
