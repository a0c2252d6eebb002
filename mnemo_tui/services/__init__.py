"""Use cases. They own transactions, and every front end goes through them."""
