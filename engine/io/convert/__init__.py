"""Turns ROOT ntuples into the CSV files that TrackLens reads."""
