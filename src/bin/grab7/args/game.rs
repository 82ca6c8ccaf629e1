//! GAME: the rules, and whose wins are counted.

use clap::Args;
use grab7::parse::Input;
use grab7::{Game, Player, Winner};

use super::input::{Argument, Optional};
use super::pairing::first_given;
use crate::failure::{Failure, Result};
use crate::output::stderr;

const HEADING: &str = "Game";

/// The rules of a game for two.
#[derive(Args)]
pub struct RuleFlags {
    /// Whoever says T wins [default: 7]
    #[arg(long, value_name = "T", help_heading = HEADING)]
    target: Option<Argument>,

    /// The amounts by which a move may lower the number [default: 1,2]
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    steps: Option<Argument>,
}

/// The rules, the players and the winner.
#[derive(Args)]
pub struct GameFlags {
    #[command(flatten)]
    rules: RuleFlags,

    /// How many take turns, from 2 to 26 [default: 2]
    #[arg(long, value_name = "P", help_heading = HEADING)]
    players: Option<Argument>,

    /// Whose wins count: a letter, or `any` [default: B]
    #[arg(long, value_name = "WHO", help_heading = HEADING, value_parser = winner)]
    winner: Option<Winner>,
}

impl RuleFlags {
    pub fn game(&self) -> Result<Game> {
        let target = self.target.number("--target")?.unwrap_or(7.into());
        let steps = match &self.steps {
            Some(steps) => steps.read("--steps", Input::list)?,
            None => vec![1.into(), 2.into()],
        };
        let given = steps.len();
        let game = Game::new(target, steps).map_err(|error| Failure::from(error).at("--steps"))?;
        if game.steps().len() < given {
            stderr::note("--steps: a repeated step counts once");
        }
        Ok(game)
    }
}

impl GameFlags {
    /// The first of these flags that is given.
    pub(super) fn first_given(&self) -> Option<&'static str> {
        first_given(&[
            ("--target", self.rules.target.is_some()),
            ("--steps", self.rules.steps.is_some()),
            ("--players", self.players.is_some()),
            ("--winner", self.winner.is_some()),
        ])
    }

    /// Call this only once: `--steps @-` consumes stdin.
    pub fn game(&self) -> Result<Game> {
        let game = self.rules.game()?;
        match self.players.count("--players", 2)? {
            None => Ok(game),
            Some(usize::MAX) => Err(Failure::bad_input("--players must be from 2 to 26")),
            Some(count) => game
                .with_players(count)
                .map_err(|error| Failure::from(error).at("--players")),
        }
    }

    pub fn winner(&self) -> Winner {
        self.winner.unwrap_or(Player::B.into())
    }
}

fn winner(text: &str) -> grab7::Result<Winner> {
    text.trim().parse()
}
