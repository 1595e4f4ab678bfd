"""A review in the forms that people and platforms read."""
