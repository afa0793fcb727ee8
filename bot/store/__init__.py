"""What the service keeps, in SQLite or PostgreSQL. The statements are the same for both."""
