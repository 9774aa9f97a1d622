# Keep the model's parameters
