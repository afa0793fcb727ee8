"""The work of the service: intake → turns → writes and sends. Each step hands over through the database."""
