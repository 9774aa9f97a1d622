# The publisher's test file where there is one, else as holdout
