"""The `graphsvc` command, a user of the HTTP API."""
