//! Signals that must not end the process.

use std::io;
use std::sync::atomic::AtomicBool;

/// Keeps `signal` from ending the process.
pub fn ignore(signal: std::ffi::c_int) -> io::Result<()> {
    static UNREAD: AtomicBool = AtomicBool::new(false);
    signal_hook::flag::register(signal, &UNREAD).map(drop)
}
