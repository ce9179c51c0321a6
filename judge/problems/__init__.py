"""What an instructor writes, the instances it stands for, and what answers them. Private."""
