"""What kinds share: an instance made of tables, and a drawing and templates that suit any kind."""
