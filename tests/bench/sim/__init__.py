"""The simulated machines, and how to run on them."""
