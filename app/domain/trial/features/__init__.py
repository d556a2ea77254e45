"""The designs of oversight."""
