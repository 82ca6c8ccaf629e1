//! Words and tilings.
