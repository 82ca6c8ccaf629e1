//! `grab7 period`.

use std::io::Write;

use clap::Args;

use super::traits::Run;
use crate::args::input::{Argument, Optional};
use crate::args::{GameOrSequenceFlags, Needs};
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Find the least preperiod and period of a game or sequence modulo m
///
/// Give a game, or a sequence in one of the ways below. With neither, it is about Grab 7.
#[derive(Args)]
pub struct Period {
    /// The modulus: any m of 1 or more that can be factored [default: that of --rec]
    #[arg(long = "mod", value_name = "m")]
    modulus: Option<Argument>,

    #[command(flatten)]
    subject: GameOrSequenceFlags,
}

impl Run for Period {
    const EXAMPLES: &str = r#"
        grab7 period --mod 1e9+7
        grab7 period --mod 1e100 --signature 1,1 --init 0,1
        grab7 period --mod 1000 --rec "a(n) = 2a(n-1) + n; a(0) = 1" --json"#;
    const HIDDEN: &[&str] = &["degree"];

    fn run(self, out: &mut Output) -> Result<()> {
        let modulus = self.modulus.number("--mod")?;
        let subject = self.subject.subject(Needs::modulo(modulus.as_ref()))?;
        let modulus = modulus.or(subject.modulus);
        let modulus = modulus.ok_or_else(|| Failure::bad_input("period needs --mod m"))?;
        let modular = subject.sequence.modulo(modulus)?;
        let period = modular.period().map_err(|error| {
            let hint = "try a lower order, or a modulus with smaller primes; terms with --mod need no factoring";
            Failure::from(error).or_hint(hint)
        })?;
        if out.is_json() {
            out.object()
                .number("preperiod", period.preperiod())?
                .number("period", period.length())?
                .end()?;
        } else {
            write!(out, "preperiod: {}\nperiod: ", period.preperiod())?;
            out.number(period.length())?;
            out.end_line()?;
        }
        Ok(())
    }
}
