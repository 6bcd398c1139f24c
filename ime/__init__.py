"""The typing session, spellings, learning, and the text tool."""
