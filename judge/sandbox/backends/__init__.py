"""The ways to start a sandbox: Docker or Podman, bubblewrap, a changed root, or no isolation."""
