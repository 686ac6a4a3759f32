"""Random programs: drawn by draw.py, run by the interpreter of main.c, and shrunk by search.py."""
