//! The `grab7` command.

fn main() {}
