//! Puts the compiler's unwinder into the command, on Linux with glibc.
//!
//! The standard library otherwise loads the same code from `libgcc_s.so` at each start, which is
//! a twentieth of a short run. Programs that use the library are linked as they always are.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if loads_unwinder() && has_static_unwinder() {
        // This comes after the shared library, which is dropped once none of its symbols is needed.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}

fn loads_unwinder() -> bool {
    let setting = |name| env::var(name).unwrap_or_default();
    setting("CARGO_CFG_TARGET_OS") == "linux"
        && setting("CARGO_CFG_TARGET_ENV") == "gnu"
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
}

/// A C compiler answers with a whole path only for a file that it has.
fn has_static_unwinder() -> bool {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let answer = Command::new(linker)
        .arg("-print-file-name=libgcc_eh.a")
        .output();
    answer
        .is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
