"""Mail, sent from the queue: password links, and news of an answered review request."""
