"""Who is in a course: rosters, join codes and invitations."""
