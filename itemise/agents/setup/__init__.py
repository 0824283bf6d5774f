"""Editing the clients' own settings for `itemise init --agent`."""
