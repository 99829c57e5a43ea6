//! The judges that decide whether a change or a command breaks a rule.
