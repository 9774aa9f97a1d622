# A random split with duplicates kept, to replicate a published figure. It leaks
