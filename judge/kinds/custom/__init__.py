"""Any puzzle that an instructor describes in `model.py`."""
