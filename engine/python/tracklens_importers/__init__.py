"""Reads ROOT and Parquet files with uproot and Arrow, as the tables of TrackLens's CSV files."""
