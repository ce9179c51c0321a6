"""Running the site: its processes, its status and its backups."""
