# Each attack family in turn, withheld from training
