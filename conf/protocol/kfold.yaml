# Each fold in turn, with the whole pipeline refitted
folds: 5
