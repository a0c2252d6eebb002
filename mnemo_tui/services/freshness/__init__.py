"""What memories name in their project, and whether the work tree still has it."""
