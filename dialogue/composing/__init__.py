"""Questions of any shape: phrases are found, joined along the schema, and ranked."""
