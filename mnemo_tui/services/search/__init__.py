"""Finding memories by meaning and by keywords. docs/recall.md describes the signals."""
