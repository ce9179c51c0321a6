"""What an instructor writes: loads a problem's folder, and checks it."""
