"""What staff do with submissions: the review queue, overrides, marks and copies."""
