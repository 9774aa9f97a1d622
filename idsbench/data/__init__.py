"""Read files, name datasets, map labels, split and audit."""
