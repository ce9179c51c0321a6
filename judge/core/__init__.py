"""The terms, errors and messages that every other package shares. It imports none of them."""
