"""The pages about a study's data: downloads, ratings, reports and evaluations."""
