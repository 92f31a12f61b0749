"""The colour-blob detector, which needs no neural network."""
