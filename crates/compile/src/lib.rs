//! Turns the prose of instruction files into Abide rules.
