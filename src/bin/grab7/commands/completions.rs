//! `grab7 completions`.

use std::io::Write;

use clap::{Args, Command};
use clap_complete::Shell;

use super::Run;
use crate::command_line;
use crate::failure::Result;
use crate::output::Output;

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
pub struct Completions {
    /// The shell that will load the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Run for Completions {
    const EXAMPLES: &str = "
        grab7 completions bash > grab7.bash
        grab7 completions zsh > _grab7
        grab7 completions fish > grab7.fish
        grab7 completions powershell > grab7.ps1";
    const COMPUTES: bool = false;

    fn run(self, out: &mut Output) -> Result<()> {
        // The generator panics if a write fails, and a write to memory does not.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut without_indices(), "grab7", &mut script);
        Ok(out.write_all(&script)?)
    }
}

/// All definitions but the bare INDEX, which zsh would take the command word for.
fn without_indices() -> Command {
    let tree = command_line::tree();
    let flags = tree.get_arguments().filter(|flag| !flag.is_positional());
    Command::new("grab7")
        .version(env!("CARGO_PKG_VERSION"))
        .args(flags.cloned())
        .subcommands(tree.get_subcommands().cloned())
}
