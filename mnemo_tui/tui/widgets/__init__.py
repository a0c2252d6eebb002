"""The widgets that the views and dialogs are built from."""
