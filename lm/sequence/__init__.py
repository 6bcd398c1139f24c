"""What every sequence model shares: features, forward-backward and Viterbi."""
