"""Feature selection and tuning, on one evaluation loop."""
