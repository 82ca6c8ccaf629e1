//! `grab7 man`: one page for all commands, from the definitions that `--help` shows.

use std::collections::HashSet;
use std::io::{self, Write};

use clap::{Arg, Args, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::traits::Describe;
use crate::failure::Result;
use crate::output::Output;

/// Print the manual page, in roff
#[derive(Args)]
pub struct ManualPage;

impl Describe for ManualPage {
    const EXAMPLES: &str = "grab7 man > grab7.1";

    fn describe(self, tree: Command, out: &mut Output) -> Result<()> {
        let overview = Man::new(tree.clone());
        overview.render_title(out)?;
        overview.render_name_section(out)?;
        synopsis(&tree, out)?;
        overview.render_description_section(out)?;
        after_help(&tree, out)?;

        let mut described = HashSet::new();
        for command in tree.get_subcommands() {
            let command = command.clone().disable_help_flag(true);
            let about = command.get_long_about().or(command.get_about());
            Roff::new()
                .control(
                    "SH",
                    [format!("GRAB7 {}", command.get_name().to_uppercase()).as_str()],
                )
                .text([roman(about.map(ToString::to_string).unwrap_or_default())])
                .to_writer(out)?;

            // A shared flag is described only where it first occurs.
            let command = command.mut_args(|flag| {
                let text = flag.get_help().map(ToString::to_string);
                let is_repeat = flag.get_help_heading().is_some() && !described.insert(text);
                let is_hidden = flag.is_hide_set() || is_repeat;
                flag.hide(is_hidden)
            });
            let mut sections = Vec::new();
            Man::new(command.clone()).render_options_section(&mut sections)?;
            let subsections = String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ");
            out.write_all(subsections.as_bytes())?;
            after_help(&command, out)?;
        }
        Ok(())
    }
}

/// Each command with its own arguments, and the names of its groups of flags.
fn synopsis(tree: &Command, out: &mut Output) -> io::Result<()> {
    let mut roff = Roff::new();
    // No hyphenation and no stretched spaces, here and below: both spoil a flag.
    roff.control("nh", [])
        .control("ad", ["l"])
        .control("SH", ["SYNOPSIS"]);
    for command in tree.get_subcommands() {
        let mut command = command.clone().disable_help_flag(true);
        command.build();
        let usage = |flag: &Arg| match flag.get_help_heading() {
            Some(heading) => {
                let group = heading.split([' ', ',']).next().unwrap_or(heading);
                format!(" [{} flags]", group.to_lowercase())
            }
            None if flag.is_positional() || flag.is_required_set() => format!(" {flag}"),
            None => format!(" [{flag}]"),
        };
        let mut seen = HashSet::new();
        let flags = command.get_arguments().map(usage);
        let flags: String = flags.filter(|text| seen.insert(text.clone())).collect();
        roff.control("HP", ["4"])
            .text([bold(format!("grab7 {}", command.get_name())), roman(flags)]);
    }
    let shared = "Flags that commands share are described under the first command that takes them.";
    roff.control("PP", []).text([roman(shared)]).to_writer(out)
}

/// What follows the flags in `--help`: titled blocks, whose lines must not be refilled.
fn after_help(command: &Command, out: &mut Output) -> io::Result<()> {
    let text = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let mut roff = Roff::new();
    for (title, lines) in text
        .split("\n\n")
        .filter_map(|block| block.split_once(":\n"))
    {
        roff.control("SS", [title.to_uppercase().as_str()])
            .control("nf", []);
        for line in lines.lines() {
            roff.text([roman(line.trim())]);
        }
        roff.control("fi", []);
    }
    roff.to_writer(out)
}
