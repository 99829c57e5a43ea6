//! The wire formats of the coding agents that Abide hooks into.
