"""Rebuilding the shipped weights: a large teacher labels text, a small student learns from it, then the recipe."""
