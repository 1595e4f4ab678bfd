"""This package mines repositories, and trains, evaluates and exports bugcast's models."""
