"""Readers for the files that Mondo and Orphanet publish."""
