"""What `rank`, `check` and `explain` return. These types are plain data, and import nothing that is slow."""
