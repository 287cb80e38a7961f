"""An answer and its gold to a grade: the diagnosis grader, BERTScore and the model judge."""
