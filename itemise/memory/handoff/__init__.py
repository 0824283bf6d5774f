"""Handoffs and the brief, which record where the work stands."""
