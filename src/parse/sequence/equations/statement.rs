//! The sentences of a system: equations, values, and ranges such as `for n >= 2`.

use std::collections::HashSet;

use super::values::{self, Range, Values};
use crate::parse::expr::names::{self, INDEX_MARKS, is_among};
use crate::parse::expr::syntax::{self, Dialect, Expr, Kind, Parser};
use crate::parse::expr::{depth, literal};
use crate::parse::text::excerpt::quote;
use crate::parse::text::slices::unquote;
use crate::runtime::error::{At, Error, Result};

/// The functions of other systems whose arguments are equations.
const SOLVERS: &str = "rsolve rsolvevalue recurrencetable solve_rec";
/// What programs call their equations and initial values, as in `eq := …`.
const LABELS: &str = "eq eqn eqs eqns equation expr ics init inits rec req sol sys";
/// The words after which numbers are the first values.
const CUES: &str = "beginning init initial seed seeds start starting starts";

/// Expressions that are all equal, two or more, where the `range` holds.
pub(super) struct Equalities<'t> {
    pub sides: Vec<Expr<'t>>,
    pub range: Option<Range<'t>>,
}

/// What a text states.
#[derive(Default)]
pub(super) struct Statements<'t> {
    pub values: Vec<Values<'t>>,
    /// The equations whose range has no end, at least one; and the others, which state values.
    pub equations: Vec<Equalities<'t>>,
    pub runs: Vec<Equalities<'t>>,
    /// First values that have no indices.
    pub list: Option<Vec<Expr<'t>>>,
    /// The names that a solver is asked for.
    pub unknowns: Vec<&'t str>,
}

struct Reader<'a, 't> {
    text: &'t str,
    parser: Parser<'t>,
    notes: &'a mut Vec<String>,
    statements: Statements<'t>,
    /// The closing bracket of each open group of statements, and whether it is within a solver.
    groups: Vec<(char, bool)>,
    /// The last connective since the last statement.
    link: &'t str,
    /// Whether one of those is among the [`CUES`].
    is_cued: bool,
    /// A range that has no equation yet.
    waiting: Option<Range<'t>>,
    /// Whether an equation has an `=`, and the refusal of one that has none, which then holds.
    has_sign: bool,
    unsigned: Option<Error>,
}

pub(super) fn read<'t>(text: &'t str, notes: &mut Vec<String>) -> Result<Statements<'t>> {
    let place = unquote(text, 0..text.len());
    let (text, variables) = (&text[..place.end], variables(text));
    let mut reader = Reader {
        text,
        parser: Parser::new(text, place.start, Dialect::Equations { variables }),
        notes,
        statements: Statements::default(),
        groups: Vec::new(),
        link: "",
        is_cued: false,
        waiting: None,
        has_sign: false,
        unsigned: None,
    };
    reader.read()?;
    let mut statements = reader.statements;
    let has_end = |chain: &mut Equalities<'_>| {
        matches!(
            chain.range,
            Some(Range {
                highest: Some(_),
                ..
            })
        )
    };
    statements.runs = statements.equations.extract_if(.., has_end).collect();
    match (&statements.equations[..], &statements.runs[..]) {
        (
            [],
            [
                Equalities {
                    range: Some(range), ..
                },
                ..,
            ],
        ) => {
            let message = "a range with an end only states values; add an equation with no end, \
                           such as one for n >= 2";
            Err(Error::bad_input_at(range.at, message))
        }
        ([], _) => Err(Error::bad_input(
            "there is no equation; write as in a(n) = 2a(n-1); a(0) = 1",
        )),
        _ => Ok(statements),
    }
}

/// The index variables: n, and each letter that starts an index and has no index of its own.
/// They tell the product `k(k+1)` from the term `a(k+1)`.
fn variables(text: &str) -> HashSet<&str> {
    let mut variables = HashSet::from(["n"]);
    for (at, _) in text.match_indices(INDEX_MARKS) {
        let rest = text[at + 1..].trim_start_matches(' ');
        let name = names::name(rest);
        let takes_index = rest[name.len()..]
            .trim_start_matches(' ')
            .starts_with(INDEX_MARKS);
        // A solver may be asked for `{a, b}`.
        let is_listed = text[..at].trim_end().ends_with(',') && text[at..].starts_with('{');
        if name.chars().count() == 1 && !takes_index && !is_listed {
            variables.insert(name);
        }
    }
    variables
}

impl<'t> Reader<'_, 't> {
    fn read(&mut self) -> Result<()> {
        let mut sentence_has_equation = false;
        self.separators()?;
        while !self.parser.rest().is_empty() {
            let count = self.statements.equations.len();
            self.statement()?;
            sentence_has_equation |= self.statements.equations.len() > count;
            (self.link, self.is_cued) = ("", false);
            let unread = self.parser.rest().len();
            let ends_sentence = self.separators()?;
            if self.parser.rest().len() == unread
                && !ends_sentence
                && !self.parser.statement_follows()
            {
                return Err(self
                    .parser
                    .unexpected("an operator, or `;` before the next equation"));
            }
            // A range belongs to the equation before it in its sentence, or else to the one after.
            if let Some(Equalities {
                range: range @ None,
                ..
            }) = self.statements.equations.last_mut()
                && (sentence_has_equation || ends_sentence)
            {
                *range = self.waiting.take();
            }
            sentence_has_equation &= !ends_sentence;
        }
        if let Some((closing, _)) = self.groups.last() {
            return Err(self.parser.unexpected(&format!("`{closing}`")));
        }
        match self.unsigned.take() {
            Some(refusal) if self.has_sign => return Err(refusal),
            Some(_) => self
                .notes
                .push("an expression with no `=` is taken to equal 0".into()),
            None => {}
        }
        self.waiting
            .as_ref()
            .map_or(Ok(()), |range| Err(stray(range)))
    }

    fn is_in_solver(&self) -> bool {
        self.groups.last().is_some_and(|&(_, is_solver)| is_solver)
    }

    /// Skips punctuation, words such as `with`, and the brackets around statements. It tells
    /// whether a sentence has ended.
    fn separators(&mut self) -> Result<bool> {
        let mut ends_sentence = false;
        loop {
            let (rest, at) = (self.parser.rest(), self.parser.at);
            let word = names::name(rest);
            let after = rest[word.len()..].trim_start_matches(' ');
            let assigned = names::name(after.trim_start_matches([':', '=', ' ']));
            let is_label = is_among(word.trim_end_matches(char::is_numeric), LABELS)
                || (!word.is_empty() && is_among(assigned, SOLVERS));
            let is_decimal =
                self.text[..at].ends_with(' ') && literal::length(rest, false, false) > 0;
            if names::connective(rest).is_some() || (is_label && after.starts_with([':', '='])) {
                self.parser.at += word.len();
                _ = is_label && (self.parser.eat(":=") || self.parser.eat("="));
                (self.link, self.is_cued) = (word, self.is_cued || is_among(word, CUES));
            } else if !rest.starts_with("..")
                && !is_decimal
                && [";", ".", "\n"].iter().any(|end| self.parser.eat(end))
            {
                ends_sentence = true;
            } else if is_among(word, SOLVERS) && after.starts_with(['(', '[']) {
                self.open(after, true)?;
            } else if syntax::holds_statements(rest) && !self.list_follows() {
                let variable = names::name(rest[1..].trim_start());
                if self.is_in_solver()
                    && rest.starts_with('{')
                    && self.parser.is_variable(variable)
                    && !rest[..syntax::bracket_length(rest)].contains('=')
                {
                    let range = rest.get(..=syntax::bracket_length(rest)).unwrap_or(rest);
                    self.notes.push(format!(
                        "{} is skipped: it only chooses terms",
                        quote(range)
                    ));
                    self.parser.at += range.len();
                } else {
                    self.open(rest, self.is_in_solver())?;
                }
            } else if self
                .groups
                .pop_if(|(closing, _)| rest.starts_with(*closing))
                .is_some()
            {
                self.parser.at += 1;
            } else if ![",", ":", "&&"].iter().any(|mark| self.parser.eat(mark)) {
                return Ok(ends_sentence || rest.is_empty());
            }
        }
    }

    /// Enters the bracket that `rest` starts with.
    fn open(&mut self, rest: &str, is_solver: bool) -> Result<()> {
        self.groups
            .push((syntax::partner(rest.as_bytes()[0]).into(), is_solver));
        self.parser.at = self.text.len() - rest.len() + 1;
        depth::admit_depth(self.groups.len()).at(self.parser.at)
    }

    /// Whether first values come next, with no indices.
    fn list_follows(&mut self) -> bool {
        let (rest, at) = (self.parser.rest(), self.parser.at);
        let may_follow = self.is_cued || (self.is_in_solver() && rest.starts_with('['));
        let follows = may_follow && values::list(&mut self.parser).is_ok();
        self.parser.at = at;
        follows
    }

    fn statement(&mut self) -> Result<()> {
        if self.list_follows() {
            let at = self.parser.at;
            return match self
                .statements
                .list
                .replace(values::list(&mut self.parser)?)
            {
                Some(_) => Err(Error::bad_input_at(
                    at,
                    "this is a second list of first values; keep one",
                )),
                None => Ok(()),
            };
        }
        if let Some(length) = syntax::membership_length(self.parser.rest()) {
            self.parser.at += length;
            return Ok(());
        }
        if let Some(values) = values::span(&mut self.parser)? {
            self.statements.values.push(values);
            return Ok(());
        }
        let at = self.parser.at;
        self.parser.stops_at_values = false;
        if self.parser.eat("Eq(") {
            let left = self.parser.sum()?;
            if self.parser.eat(",") {
                let sides = vec![left, self.parser.sum()?];
                self.parser.expect(")")?;
                return self.chain(sides);
            }
            self.parser.at = at;
        }
        let first = self.parser.sum()?;
        if let Some(range) = values::range(&mut self.parser, &first)? {
            return self.range(range);
        }
        let is_value = values::is_fixed_term(&first);
        if is_value && !self.is_in_solver() && self.parser.rest().starts_with(',') {
            let values = values::listed(&mut self.parser, first)?;
            self.statements.values.push(values);
            return Ok(());
        }
        self.parser.stops_at_values = is_value;
        let (mut sides, mut previous) =
            (vec![first], self.text[at..self.parser.at].replace(' ', ""));
        while ["==", ":=", "="].iter().any(|sign| self.parser.eat(sign))
            || (is_value && sides.len() == 1 && self.parser.eat(":"))
        {
            let start = self.parser.at;
            let side = values::member(&mut self.parser)?;
            // Mathematica remembers its terms by `a[n_] := a[n] = …`.
            let typed = self.text[start..self.parser.at].replace(' ', "");
            if typed != previous || !self.parser.rest().starts_with('=') {
                sides.push(side);
            }
            previous = typed;
        }
        match sides.len() {
            1 => self.lone(sides.remove(0), at),
            _ => self.chain(sides),
        }
    }

    /// A `range` waits for its equation, unless it adds the other end in `n >= 0 and n <= 3`.
    fn range(&mut self, range: Range<'t>) -> Result<()> {
        let last = self
            .statements
            .equations
            .last_mut()
            .and_then(|chain| chain.range.as_mut());
        let is_half = |first: &&mut Range<'t>| {
            let is_adjacent =
                !self.text[first.at..range.at].contains([',', ';', '\n', '(', '[', '_']);
            let ends = [
                (&first.lowest, &range.lowest),
                (&first.highest, &range.highest),
            ];
            self.link == "and"
                && is_adjacent
                && first.variable == range.variable
                && ends.iter().all(|(a, b)| a.is_some() != b.is_some())
        };
        if let Some(first) = self.waiting.as_mut().or(last).filter(is_half) {
            first.lowest = first.lowest.take().or(range.lowest);
            first.highest = first.highest.take().or(range.highest);
        } else if self.waiting.is_some() {
            return Err(stray(&range));
        } else {
            self.waiting = Some(range);
        }
        Ok(())
    }

    fn chain(&mut self, sides: Vec<Expr<'t>>) -> Result<()> {
        // `a(0) = a(n)` holds for no variable index, and is refused as a value.
        if values::is_fixed_term(&sides[0])
            || !sides.iter().any(|side| side.holds(&is_varying_term))
        {
            self.statements.values.push(values::chained(sides)?);
        } else {
            self.has_sign = true;
            self.equation(sides);
        }
        Ok(())
    }

    fn equation(&mut self, sides: Vec<Expr<'t>>) {
        let range = self.waiting.take();
        self.statements.equations.push(Equalities { sides, range });
    }

    /// An expression at byte `at` that has no `=`.
    fn lone(&mut self, node: Expr<'t>, at: usize) -> Result<()> {
        match node.kind {
            Kind::Name(name) | Kind::Term(name, _) if self.is_in_solver() => {
                self.statements.unknowns.push(name);
                return Ok(());
            }
            Kind::Name(name)
                if self.parser.is_variable(name) && is_among(self.link, "all any each every") =>
            {
                return Ok(());
            }
            _ => {}
        }
        // A further case of the last equation: `a(n) = 1 if n < 2, a(n-1) + a(n-2) otherwise`.
        if let Some(Equalities {
            sides,
            range: Some(_),
        }) = self.statements.equations.last()
            && matches!(sides[0].kind, Kind::Term(..))
        {
            let next = self.parser.rest().trim_start_matches([',', ' ', '(']);
            let word = names::name(next);
            let is_range = self.parser.is_variable(word)
                && next[word.len()..].trim_start().starts_with(['<', '=', '>']);
            if is_range
                || is_among(word, "else for if otherwise when")
                || is_among(self.link, "else otherwise")
            {
                self.equation(vec![sides[0].clone(), node]);
                return Ok(());
            }
        }
        let refusal = match self.misreading(at) {
            Some(message) => Error::bad_input_at(at, message),
            None => self
                .parser
                .unexpected("`=`, as in a(n) = 2a(n-1); a(0) = 1"),
        };
        // `a(n-1) + a(n-2)` is more likely a right side than 0.
        let mut terms = Vec::new();
        node.gather_terms(&mut terms);
        terms.retain(|(_, index, _)| index.has_name());
        let is_earlier =
            |index: &Expr<'_>| index.holds(&|part| matches!(part.kind, Kind::Negative(_)));
        let is_whole = terms.len() > 1 && !terms.iter().all(|(_, index, _)| is_earlier(index));
        if !self.is_in_solver() && is_whole {
            self.unsigned.get_or_insert(refusal);
        } else if !self.is_in_solver() || terms.is_empty() {
            return Err(refusal);
        }
        let kind = Kind::Literal("0");
        self.equation(vec![node, Expr { at, kind }]);
        Ok(())
    }

    /// What was probably meant by the statement at byte `at`, which has no `=`.
    fn misreading(&self, at: usize) -> Option<String> {
        let (before, rest) = self.text.split_at(at);
        let piece = rest.split([';', ',', '.', '\n']).next()?.trim_end();
        let is_digit = |c: char| c.is_ascii_digit();
        let follows_digits = before
            .strip_suffix(',')
            .is_some_and(|text| text.ends_with(is_digit));
        if follows_digits && piece.starts_with(is_digit) {
            return Some(format!(
                "{} looks like a thousands group, decimals or a list; in equations, write numbers \
                 with no comma, and a list as a(0..2) = 1, 2, 3",
                quote(piece)
            ));
        }
        is_among(self.link, "for if when whenever").then(|| {
            format!(
                "the condition {} is not supported; only a range such as n >= 2 is, and (n mod 2) \
                 tells even n from odd",
                quote(piece)
            )
        })
    }
}

fn stray(range: &Range<'_>) -> Error {
    Error::bad_input_at(
        range.at,
        "this range has no equation of its own; put one range after each equation",
    )
}

fn is_varying_term(node: &Expr<'_>) -> bool {
    matches!(&node.kind, Kind::Term(_, index) if index.has_name())
}
