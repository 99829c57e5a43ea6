//! Makes a coding agent keep the rules in AGENTS.md and CLAUDE.md.
