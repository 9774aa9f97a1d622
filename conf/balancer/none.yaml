# Classes keep their sizes
