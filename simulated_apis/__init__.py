"""Simulated services, and the names needed to declare one."""

from simulated_apis.service import Receipt, Rejected, Service, World

__all__ = ["Receipt", "Rejected", "Service", "World"]
