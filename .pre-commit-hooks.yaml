- id: outcrop-check
  name: outcrop check
  description: Fail on imports that break the ratified manifest, and on memories whose evidence has changed.
  entry: outcrop check
  language: python
  # A change to one file, or its deletion, can make a finding in another.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
