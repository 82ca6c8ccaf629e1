//! `grab7 count`, which is also what `grab7` means with no command word.

use clap::Args;

use super::traits::Run;
use crate::args::input::{self, Argument};
use crate::args::{AnswerFlags, GameFlags};
use crate::failure::Result;
use crate::output::Output;
use crate::render::explain;

/// Count the games that a player wins when A starts by saying M
#[derive(Args)]
#[command(mut_arg("method", |flag| flag.help("The route: auto, matrix, closed-form or dp; all agree")))]
pub struct Count {
    /// The start M, or a range a..b [default: read from stdin]
    #[arg(value_name = "INDEX")]
    indices: Vec<Argument>,

    /// Also show the table, the transfer matrix, its squarings and the closed form
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    game: GameFlags,

    /// Print the chance to win by random moves, in place of the number of wins
    #[arg(long, help_heading = "Game", conflicts_with = "explain")]
    chance: bool,

    #[command(flatten)]
    answer: AnswerFlags,
}

impl Run for Count {
    const EXAMPLES: &str = "
        grab7 count 100
        grab7 count 12 --explain
        grab7 count 7..20 --winner A
        grab7 count 1e18 --mod 1e9+7
        grab7 count 1e18 --chance --places 9
        grab7 count 50 --target 0 --steps 1,3,4 --players 3 --winner C";

    fn run(self, out: &mut Output) -> Result<()> {
        let (game, winner) = (self.game.game()?, self.game.winner());
        let sequence = match self.chance {
            true => game.chance(winner)?.into(),
            false => game.wins(winner)?.into(),
        };
        let mut answers = self.answer.answers(sequence, self.answer.modulus()?)?;
        input::for_each_index(&self.indices, out, &mut |span, out| {
            answers.print(span, out)?;
            if self.explain {
                explain::count(&game, winner, span.last(), answers.modulus())?.print(out)?;
            }
            Ok(())
        })
    }
}
