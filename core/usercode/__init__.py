"""Users' own costs and algorithms, whose code runs only in a child process."""
