"""Tables, figures and pages, built from run folders."""
