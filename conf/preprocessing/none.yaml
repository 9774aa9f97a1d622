# No scaling; gaps are still filled and categories encoded
