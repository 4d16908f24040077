# The format and the constraints of the input. Replace this example with those of the statement.
# `judge gen` prints an input from it, and `judge verify` checks the cases against it.

# One line here for each line of the input.
n
a[n]
# s[n]                  a string of n characters
# grid[n][m]            n lines of m values
# repeat n - 1: u v     a line that repeats
# repeat t:             several tests; indent their lines below it

where
1 <= n <= 2*10^5
1 <= a <= 10^9
# s in [a-z]
# 1 <= u, v <= n
# tree(u, v)
# sum(n) <= 2*10^5      over all the tests
