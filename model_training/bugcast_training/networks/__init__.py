"""Keras networks, written once for the studies and for `bugcast train`."""
