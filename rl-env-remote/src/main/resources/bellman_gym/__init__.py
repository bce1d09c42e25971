"""Bellman's environments as Gymnasium environments."""
