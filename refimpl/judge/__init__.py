"""What an answer is worth: tolerance, verdict and diagnosis."""
