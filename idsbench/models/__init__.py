"""Classifiers behind scikit-learn's fit and predict_proba."""
