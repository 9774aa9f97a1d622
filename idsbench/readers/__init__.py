"""From bytes to typed blocks of columns."""
