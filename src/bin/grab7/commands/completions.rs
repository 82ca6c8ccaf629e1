//! `grab7 completions`.

use std::io::Write;

use clap::{Args, Command};
use clap_complete::Shell;

use super::traits::Describe;
use crate::failure::Result;
use crate::output::Output;

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
pub struct Completions {
    /// The shell that will load the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Describe for Completions {
    const EXAMPLES: &str = "
        grab7 completions bash > grab7.bash
        grab7 completions zsh > _grab7
        grab7 completions fish > grab7.fish
        grab7 completions powershell > grab7.ps1";

    fn describe(self, tree: Command, out: &mut Output) -> Result<()> {
        // The generator panics if a write fails, and a write to memory does not.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut without_indices(&tree),
            "grab7",
            &mut script,
        );
        let mut script = String::from_utf8_lossy(&script).into_owned();
        if self.shell == Shell::Zsh {
            // After the first value of a `*::` list zsh offers no flag, and after one of `*:` it
            // does. A first word that is no command word is an index of `count`.
            script = script.replace("'*::", "'*:");
            script = script.replacen("(count)", "(count|[^a-z]*)", 1);
        }
        Ok(out.write_all(script.as_bytes())?)
    }
}

/// The definitions without the top level's INDEX, or zsh would read a command word as an index.
fn without_indices(tree: &Command) -> Command {
    let flags = tree.get_arguments().filter(|flag| !flag.is_positional());
    Command::new("grab7")
        .version(env!("CARGO_PKG_VERSION"))
        .args(flags.cloned())
        .subcommands(tree.get_subcommands().cloned())
}
