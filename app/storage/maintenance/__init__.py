"""Migrating, backing up, copying and erasing."""
