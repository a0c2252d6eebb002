"""One local memory for coding agents. Every module here is internal: see docs/architecture.md."""

__version__ = "0.2.0"
