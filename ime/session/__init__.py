"""The typing session: keys in, committed text and a view out."""
