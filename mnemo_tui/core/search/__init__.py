"""Reading a query, and the rules of ranking."""
