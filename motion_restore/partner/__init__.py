"""A virtual partner that answers the user from two-person examples."""
