//! `grab7 term`.

use clap::Args;

use super::traits::Run;
use crate::args::input::{self, Argument};
use crate::args::{AnswerFlags, SequenceFlags, Source};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::render::format::short;

/// Compute terms and sums of any linear recurrence
#[derive(Args)]
pub struct Term {
    /// A number, or a range a..b [default: read from stdin]
    #[arg(value_name = "INDEX")]
    indices: Vec<Argument>,

    #[command(flatten)]
    sequence: SequenceFlags,

    #[command(flatten)]
    answer: AnswerFlags,
}

impl Run for Term {
    const EXAMPLES: &str = r#"
        grab7 term 100 --signature 1,1 --init 0,1
        grab7 term 0..10 --rec "u(n) = 2u(n-1) + 3n^2; u(0) = 1"
        grab7 term 1..1e18 --gf "x/(1-x-x^2)" --sum --mod 1e9+7
        grab7 term 50 --matrix "1,1;1,0" --entry 1,2"#;

    fn run(self, out: &mut Output) -> Result<()> {
        let subject = self.sequence.subject(false)?.ok_or_else(|| {
            Failure::bad_input(
                "term needs a sequence: --signature with --init, --rec, --gf or --matrix",
            )
        })?;
        // Equations may state their range, so the first answer from below it gets a note.
        let has_equations = matches!(subject.source, Source::Equations { .. });
        let mut start = has_equations.then(|| subject.sequence.offset().clone());
        let mut answers = self.answer.answers(subject.sequence)?;
        input::for_each_index(&self.indices, out, |span, out| {
            answers.print(span, out)?;
            if let Some(start) = start.take_if(|start| span.first() < start) {
                out.note(format_args!(
                    "the equations start at index {}; below that, their recurrence is run backwards",
                    short(&start)
                ))?;
            }
            Ok(())
        })
    }
}
