"""Showing a trip's footage. Only `decoder` imports QtMultimedia, and only once there is footage to show."""
