"""Any game over WebSocket. docs/server.md gives the protocol."""
