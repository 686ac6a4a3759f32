"""The parts of the test bed; testbed.py is its command."""
