"""Takes a submission from files to a result. Private, but for what `judge` exports."""
