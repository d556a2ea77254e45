"""Simulated participants. They are HTTP clients, and what they do is no evidence about people."""
