"""These Keras networks serve both the studies and `bugcast train`.

A layer draws its random seed when it is constructed. Constructing the same layers in another order therefore changes
what a seeded run gives.
"""
