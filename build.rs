//! Links the command so that it starts sooner, on Linux with glibc.
//!
//! Loading is half of a run of a few milliseconds, and each step here saves about 4% of such a run.
//! Programs that use the library are linked as they always are.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| env::var(name).unwrap_or_default();
    if setting("CARGO_CFG_TARGET_OS") != "linux"
        || setting("CARGO_CFG_TARGET_ENV") != "gnu"
        || setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        return;
    }
    // At a fixed address, no pointer needs patching. Whoever names a relocation model gets it.
    if !setting("CARGO_ENCODED_RUSTFLAGS").contains("relocation-model") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // The standard library would load the compiler's unwinder from `libgcc_s.so`. The linker drops
    // that file once none of its symbols is needed.
    if linker_has("libgcc_eh.a") {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}

/// The linker's driver answers with a whole path only for a file that it has.
fn linker_has(file: &str) -> bool {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    Command::new(linker)
        .arg(format!("-print-file-name={file}"))
        .output()
        .is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
