"""InboxOS turns a mailbox into tables that can be trusted."""
