"""Reproducing the CNN-MLP and DNN-17 papers."""
