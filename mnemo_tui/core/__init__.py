"""Pure rules: no files, database, network or clock."""
