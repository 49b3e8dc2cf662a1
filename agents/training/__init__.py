"""What every training algorithm shares. The algorithms themselves are in `algorithms/`, one file each."""
