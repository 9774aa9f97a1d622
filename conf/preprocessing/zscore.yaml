# Training mean 0 and standard deviation 1
