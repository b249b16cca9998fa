"""The owner's architecture: its rules, and the tags and ledger that go with them."""
