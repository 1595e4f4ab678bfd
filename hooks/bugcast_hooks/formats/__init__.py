"""A review in the form that a person or a platform reads."""
