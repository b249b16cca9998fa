"""The `xray` commands."""
