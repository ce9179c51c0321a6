"""From results to grades: deadlines, the attempt that counts, the gradebook and regrades."""
