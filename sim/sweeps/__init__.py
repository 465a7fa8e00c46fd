"""Studies of many views under many conditions."""
