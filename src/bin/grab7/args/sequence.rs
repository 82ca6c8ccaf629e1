//! SEQUENCE: the ways to give one, and what the commands make of them.

use clap::Args;
use grab7::num_bigint::BigInt;
use grab7::parse::{Input, NoEdge};
use grab7::{AnySequence, Game, RationalRecurrence, Recurrence, Walks};

use super::game::GameFlags;
use super::graph::GraphFlags;
use super::input::{Argument, Optional};
use super::matrix::MatrixFlags;
use super::model::ModelFlags;
use super::pairing::{self, Flag};
use super::subject::{Needs, Source, Subject};
use super::terms;
use crate::failure::{Failure, Result};
use crate::output::stderr;

const HEADING: &str = "Sequence, by signature, equations, series or terms";

/// A sequence, given in any of these ways.
#[derive(Args)]
pub struct SequenceFlags {
    /// The c of a(n) = c1*a(n-1) + c2*a(n-2) + ...
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    signature: Option<Argument>,

    /// The first terms, for --signature or --rec
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    init: Option<Argument>,

    /// The index of the first term [default: 0]
    #[arg(long, value_name = "K", help_heading = HEADING)]
    offset: Option<Argument>,

    /// Equations and initial values, such as "u(n) = 2u(n-1) + 3n^2; u(0) = 1"
    #[arg(long, value_name = "EQUATIONS", help_heading = HEADING)]
    rec: Option<Argument>,

    /// Which sequence of --rec is meant [default: the first]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    of: Option<String>,

    /// A generating function, such as "x/(1-x-x^2)"
    #[arg(long, value_name = "EXPR", help_heading = HEADING)]
    gf: Option<Argument>,

    /// The first terms, from which the recurrence is guessed
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    terms: Option<Argument>,

    /// Let --terms find coefficients of degree up to D in n, or of `any`
    #[arg(long, value_name = "D", help_heading = HEADING)]
    degree: Option<String>,

    #[command(flatten)]
    matrix: MatrixFlags,

    #[command(flatten)]
    graph: GraphFlags,

    #[command(flatten)]
    model: ModelFlags,
}

/// A game or a sequence; Grab 7 if neither is given.
#[derive(Args)]
pub struct GameOrSequenceFlags {
    #[command(flatten)]
    game: GameFlags,

    /// Take the chance to win by random moves, in place of the number of wins
    #[arg(long, help_heading = "Game")]
    chance: bool,

    #[command(flatten)]
    sequence: SequenceFlags,
}

impl SequenceFlags {
    /// The flag that says which kind of sequence is given, if any.
    fn kind(&self) -> Result<Option<&'static str>> {
        let flag = |name, value: &Option<Argument>, kinds| Flag::new(name, value.is_some(), kinds);
        let own = [
            flag("--signature", &self.signature, &["--signature"]),
            flag("--rec", &self.rec, &["--rec"]),
            flag("--gf", &self.gf, &["--gf"]),
            flag("--terms", &self.terms, &["--terms"]),
            flag("--init", &self.init, &["--signature", "--rec"]),
            flag(
                "--offset",
                &self.offset,
                &["--signature", "--rec", "--gf", "--terms"],
            ),
            Flag::new("--of", self.of.is_some(), &["--rec"]),
            Flag::new("--degree", self.degree.is_some(), &["--terms"]),
        ];
        let flags = own.into_iter().chain(self.matrix.flags());
        pairing::kind(flags.chain(self.graph.flags()).chain(self.model.flags()))
    }

    /// The sequence, if one is given.
    pub fn subject(&self, needs: Needs<'_>) -> Result<Option<Subject>> {
        let Some(kind) = self.kind()? else {
            return Ok(None);
        };
        let offset = self.offset.number("--offset")?;
        Ok(Some(if let Some(signature) = &self.signature {
            let sequence = self.by_signature(signature)?;
            Subject::new(
                sequence.with_offset(offset.unwrap_or_default()),
                Source::Other,
            )
        } else if let Some(equations) = &self.rec {
            self.by_equations(equations, offset, needs.modulus)?
        } else if let Some(function) = &self.gf {
            let read = |input: &mut Input<'_>| input.any_generating_function(offset);
            Subject::new(function.read("--gf", read)?, Source::Other)
        } else if let Some(list) = &self.terms {
            let sequence = terms::sequence(list, offset, self.degree.as_deref(), needs.modulus)?;
            Subject::new(sequence, Source::Other)
        } else if let Some(subject) = self.matrix.subject(&self.graph, needs)? {
            subject
        } else if let Some(walks) = self.graph.walks()? {
            Subject::of_walks(&walks, needs)?
        } else if kind == "--tiles" {
            let tiling = self.model.tiling()?;
            Subject::of_model(tiling.counts()?.into(), needs, || tiling.transfer_matrix())
        } else {
            let words = self.model.words()?;
            Subject::of_model(words.counts()?.into(), needs, || words.transfer_matrix())
        }))
    }

    fn by_signature(&self, signature: &Argument) -> Result<AnySequence> {
        let init = self.init.as_ref();
        let init = init.ok_or_else(|| Failure::bad_input("--signature needs --init"))?;
        let signature = signature.read("--signature", Input::rational_list)?;
        let init = init.read("--init", Input::rational_list)?;
        if signature.are_integers() && init.are_integers() {
            let [signature, init] =
                [signature, init].map(|list| list.into_integers().unwrap_or_default());
            return Ok(Recurrence::new(signature, init)?.into());
        }
        Ok(RationalRecurrence::new(signature, init)?.into())
    }

    fn by_equations(
        &self,
        equations: &Argument,
        offset: Option<BigInt>,
        modulus: Option<&BigInt>,
    ) -> Result<Subject> {
        let init = self.init.fractions("--init")?.map(Vec::from_iter);
        let read = |input: &mut Input<'_>| {
            input.any_equations(self.of.as_deref(), init.as_deref(), offset)
        };
        let defined = equations.read("--rec", read)?;
        if modulus
            .zip(defined.modulus.as_ref())
            .is_some_and(|(a, b)| a != b)
        {
            return Err(Failure::bad_input(
                "--rec: the equations have another modulus than --mod; give one",
            ));
        }
        Ok(Subject {
            sequence: defined.sequence,
            source: Source::Equations { name: defined.name },
            modulus: defined.modulus,
        })
    }

    /// The walks whose weights `flag` adds up, where a matrix may hold `no_edge`.
    pub fn weighted_walks(&self, flag: &str, no_edge: NoEdge) -> Result<Walks> {
        self.kind()?;
        let walks = self
            .matrix
            .walks(&self.graph, no_edge)?
            .or(self.graph.walks()?);
        walks.ok_or_else(|| {
            Failure::bad_input(format!(
                "{flag} needs --graph, or --matrix without --left and --right"
            ))
        })
    }
}

impl GameOrSequenceFlags {
    /// The sequence, or else the game's. Stderr names Grab 7, which may not have been asked for.
    pub fn subject(&self, needs: Needs<'_>) -> Result<Subject> {
        let given = self
            .game
            .first_given()
            .or(self.chance.then_some("--chance"));
        if let Some((flag, kind)) = given.zip(self.sequence.kind()?) {
            return Err(Failure::bad_input(format!(
                "{flag} cannot be used with {kind}; give a game or a sequence"
            )));
        }
        if let Some(subject) = self.sequence.subject(needs)? {
            return Ok(subject);
        }
        let game = self.game.game()?;
        if game == Game::default() {
            stderr::note(
                "this is about Grab 7; for another sequence give a flag such as --rec, or --rec @- to read stdin",
            );
        }
        Ok(match self.chance {
            true => Subject::new(game.chance(self.game.winner())?, Source::Chance),
            false => Subject::new(game.wins(self.game.winner())?, Source::Game(game)),
        })
    }
}
