"""The studies reproduce the CNN-MLP and DNN-17 papers."""
