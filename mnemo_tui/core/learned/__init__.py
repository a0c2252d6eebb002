"""Small trained models, which `python -m training` rebuilds."""
