"""What a subject is asked: quantities, cases, their families and Hypothesis strategies."""
