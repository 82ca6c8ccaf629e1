//! Summands whose values repeat, or repeat up to a power.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::context::Writer;
use crate::sequence::analysis::formula::notation::Text;
use crate::sequence::analysis::formula::scaling::{compress, fraction, length, split_content};
use crate::sequence::analysis::formula::term::Term;

impl Writer<'_> {
    /// table\[m mod k\]·growth^⌊m/k⌋/(`below`·ρᵐ), with the power stepping where the table is shortest.
    pub fn geometric(&mut self, table: &[BigInt], growth: &BigInt, below: &BigInt) -> Term {
        let (period, ratio) = (table.len(), &self.form.ratio);
        let (base, table) = (
            fraction(growth, &ratio.pow(period as u32)),
            compress(table, ratio),
        );
        let in_phase = |phase: usize| {
            let factor = |i| {
                if i + phase < period {
                    base.numer()
                } else {
                    base.denom()
                }
            };
            let entries = Vec::from_iter((0..period).map(|i| &table[i] * factor(i)));
            (phase, split_content(&entries, entries.first()))
        };
        let phases = (0..period).map(in_phase);
        let shortest =
            phases.min_by_key(|(_, (_, table))| (table.iter().any(|c| !c.is_one()), length(table)));
        let (phase, (mut content, table)) = shortest.unwrap_or_default();
        let mut after = Vec::new();
        if !table.iter().all(BigInt::is_one) {
            let (sign, name) = self.table(&table);
            (content, after) = (content * sign, vec![name]);
        }
        let below = below * ratio.pow(period as u32 - 1) * base.numer();
        let mut term = Term::new(fraction(&content, &below), base, phase - &self.origin);
        (term.period, term.after) = (period, after);
        term
    }

    /// A factor, and the table without it. One of mean zero starts with a positive entry.
    pub fn table(&mut self, table: &[BigInt]) -> (BigInt, Text) {
        let mean: BigInt = table.iter().sum();
        let first = self.rotated(table).find(|c| !c.is_zero());
        let (content, table) =
            split_content(table, first.filter(|_| mean.is_zero()).or(Some(&mean)));
        let cases = self.cases(&table, &BigInt::one());
        if self.names.is_none() {
            return (content, cases);
        }
        let mark = self.tables.next(self.notation);
        let name = format!("{}{mark}({})", self.free("e", "w"), self.n.string);
        self.define(format!("{name} = {}", cases.string));
        (content, Text::atom(name))
    }

    /// The entries for n = 0, 1, 2, …
    fn rotated<'t>(&self, table: &'t [BigInt]) -> impl Iterator<Item = &'t BigInt> + use<'t> {
        let first = (-&self.origin).mod_floor(&table.len().into());
        let (before, after) = table.split_at(first.to_usize().unwrap_or(0));
        after.iter().chain(before)
    }

    /// table\[m mod its length\]/`below`.
    pub fn cases(&self, table: &[BigInt], below: &BigInt) -> Text {
        let (notation, n, period) = (self.notation, &self.n.string, table.len());
        let entry = |c| notation.term(&fraction(c, below), vec![], vec![]).string;
        let entries = Vec::from_iter(self.rotated(table).map(entry));
        if self.names.is_none() {
            let nonzero = entries.iter().enumerate().filter(|(_, c)| *c != "0");
            let case = |(i, c)| format!("({c}, Eq(Mod({n}, {period}), {i})), ");
            let cases: String = nonzero.map(case).collect();
            return Text::atom(format!("Piecewise({cases}(0, True))"));
        }
        let residues = match period {
            ..=4 => Vec::from_iter((0..period).map(|i| i.to_string())).join(", "),
            _ => format!("0, {}, {}", notation.pick(r"\ldots", "..."), period - 1),
        };
        let (words, modulo) = (notation.text("for"), notation.pick(r"\bmod", "mod"));
        Text::atom(format!(
            "{}{words}{n} {modulo} {period} = {residues}",
            entries.join(", ")
        ))
    }
}
