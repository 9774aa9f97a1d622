# Each value becomes its rank among the training rows, from 0 to 1
