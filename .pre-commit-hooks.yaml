# Both run the `abide` on the PATH, so that a commit is judged by the same version as the agent's edits.
- id: abide
  name: abide
  description: Check the staged changes against the rules in AGENTS.md and CLAUDE.md.
  entry: abide check --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: abide-commit-msg
  name: abide (commit message)
  description: Check the commit message against the rules in AGENTS.md and CLAUDE.md.
  entry: abide check --message-file
  language: system
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
