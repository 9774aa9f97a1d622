# The training range becomes 0 to 1
