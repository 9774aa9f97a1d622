# Keep all features
