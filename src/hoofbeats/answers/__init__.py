"""Reply text to answer: reasoning is split off, then a choice or a list of diagnoses is read."""
