//! `grab7 reach`.

use clap::Args;
use grab7::parse::Input;

use super::traits::Run;
use crate::args::input::Argument;
use crate::args::{GameOrSequenceFlags, Needs};
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Find the first index whose term reaches a bound in absolute value
///
/// Give a game, or a sequence in one of the ways below. With neither, it is about Grab 7.
#[derive(Args)]
pub struct Reach {
    /// The bound, such as 2^63 or 0.99
    #[arg(value_name = "BOUND")]
    bound: Argument,

    #[command(flatten)]
    subject: GameOrSequenceFlags,
}

impl Run for Reach {
    const EXAMPLES: &str = r#"
        grab7 reach 2^63
        grab7 reach 1e999 --signature 1,1 --init 0,1
        grab7 reach 2000 --rec "a(n) = 1.03a(n-1); a(0) = 1000" --json"#;

    fn run(self, out: &mut Output) -> Result<()> {
        let bound = self.bound.read("BOUND", Input::rational)?;
        let subject = self.subject.subject(Needs::default())?;
        let index = subject.without_modulus("reach")?.sequence.reach(bound);
        let index = index.map_err(|error| Failure::from(error).or_hint("try a smaller bound"))?;
        if out.is_json() {
            return Ok(out.object().number("index", index)?.end()?);
        }
        out.number(index)?;
        Ok(out.end_line()?)
    }
}
