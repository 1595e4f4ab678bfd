- id: bugcast
  name: bugcast
  description: Rank the changed Java files by defect risk per line. Advisory.
  entry: bugcast check --staged
  language: python
  files: \.java$
  stages: [pre-commit, pre-push]
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: bugcast-gate
  name: bugcast gate
  description: Stop a change that adds a tangled Java method or makes one worse.
  entry: bugcast check --staged --fail-on high
  language: python
  files: \.java$
  stages: [pre-commit, pre-push]
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
