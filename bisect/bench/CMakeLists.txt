# The simulator runs the search on made-up histories.
