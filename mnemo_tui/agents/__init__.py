"""Where each agent keeps its configuration, and how to edit it."""
