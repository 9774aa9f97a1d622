"""Window, impute, encode, scale and balance."""
