"""Patients followed through timed steps, for any disease."""
