"""The types that inference gives to values, and how Python's own values map to them."""
