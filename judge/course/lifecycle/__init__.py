"""From one term to the next: copying, archiving, exporting and deleting."""
