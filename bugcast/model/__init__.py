"""The model file, and running the graphs in it."""
