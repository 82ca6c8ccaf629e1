//! `grab7 term`.

use clap::Args;
use grab7::parse::NoEdge;

use super::traits::Run;
use crate::args::input::{self, Argument};
use crate::args::{AnswerFlags, Needs, SequenceFlags, Source};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::render::format::short;

/// Compute terms and sums of a recurrence, or count walks, words and tilings
///
/// Give the sequence in one of the ways below.
#[derive(Args)]
pub struct Term {
    /// A number, or a range a..b [default: read from stdin]
    #[arg(value_name = "INDEX")]
    indices: Vec<Argument>,

    #[command(flatten)]
    sequence: SequenceFlags,

    #[command(flatten)]
    answer: AnswerFlags,

    /// Give a fraction where a term below the offset is no integer
    #[arg(long, help_heading = "Answer")]
    fractions: bool,

    /// Print the least total weight of a walk of n edges, in --graph or --matrix
    #[arg(long, help_heading = "Answer", conflicts_with_all = ["max", "modulus", "sum"])]
    min: bool,

    /// Print the greatest such total
    #[arg(long, help_heading = "Answer", conflicts_with_all = ["modulus", "sum"])]
    max: bool,
}

impl Run for Term {
    const EXAMPLES: &str = r#"
        grab7 term 100 --signature 1,1 --init 0,1
        grab7 term 0..10 --rec "u(n) = 2u(n-1) + 3n^2; u(0) = 1"
        grab7 term 1..1e18 --gf "x/(1-x-x^2)" --sum --mod 1e9+7
        grab7 term 50 --matrix "1,1;1,0" --entry 1,2
        grab7 term 1000 --rec "(n+1)a(n) = (4n-2)a(n-1); a(0) = 1"
        grab7 term 1e12 --terms 1,5,29,169,985,5741 --mod 1e9+7
        grab7 term 8 --graph "a b 5; b c 4; c a 1; c b 2" --from a --to c --min
        grab7 term 30 --alphabet OLA --avoid "AAA|L.*L"
        grab7 term 8 --tiles domino --width 8"#;

    fn run(self, out: &mut Output) -> Result<()> {
        if self.min || self.max {
            return self.best_walks(out);
        }
        let modulus = self.answer.modulus()?;
        let subject = self.sequence.subject(Needs::modulo(modulus.as_ref()))?;
        let mut subject = subject.ok_or_else(|| {
            Failure::bad_input(
                "term needs a sequence: --signature with --init, --rec, --gf, --terms, --matrix, \
                 --graph, --words or --tiles",
            )
        })?;
        if let Some(flag) = self.answer.needs_whole_terms() {
            subject = subject.without_modulus(flag)?;
        }
        if self.fractions {
            subject.sequence = subject.sequence.with_fractions();
        }
        // Equations may state their range, so the first answer from below it gets a note.
        let has_equations = matches!(subject.source, Source::Equations { .. });
        let mut start = has_equations.then(|| subject.sequence.offset().clone());
        let mut answers = self
            .answer
            .answers(subject.sequence, modulus.or(subject.modulus))?;
        input::for_each_index(&self.indices, out, &mut |span, out| {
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

impl Term {
    fn best_walks(&self, out: &mut Output) -> Result<()> {
        let (flag, no_edge, no_walk) = match self.min {
            true => ("--min", NoEdge::Infinity, "inf"),
            false => ("--max", NoEdge::NegativeInfinity, "-inf"),
        };
        let walks = self.sequence.weighted_walks(flag, no_edge)?;
        let best = if self.min {
            walks.shortest()
        } else {
            walks.longest()
        };
        let mut answers = self.answer.walk_answers(best?, no_walk)?;
        input::for_each_index(&self.indices, out, &mut |span, out| {
            answers.print(span, out)
        })
    }
}
