"""One HTML page that answers what the tables can: spending, bills, offers, replies and health."""
