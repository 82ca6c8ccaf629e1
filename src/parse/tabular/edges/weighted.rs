//! The weights of an edge list: plain, with a comma, or among NetworkX's attributes.

use std::ops::Range;

use num_traits::One;

use super::row::{self, Line};
use crate::integer::rational::Rational;
use crate::model::Graph;
use crate::parse::tabular::cell::Domain;
use crate::parse::tabular::commas::{self, Commas, Sign};
use crate::parse::tabular::weights::Weights;
use crate::parse::text::markup;
use crate::parse::text::slices::unquote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{Error, Result};

/// Adds the edges that state a weight to a graph.
pub(super) struct WeightedEdges {
    weights: Weights,
    commas: Commas,
    /// The edges with a weight such as `1,250`, read as thousands until a later one settles it.
    unsettled: Vec<([u32; 2], Rational)>,
    tally: MemoryTally,
    first_comma: Option<String>,
    comma_doubt: Option<Error>,
    attributes_note: Option<String>,
}

impl WeightedEdges {
    pub fn new() -> Self {
        Self {
            weights: Weights::new(Domain::Fractions),
            commas: Commas::default(),
            unsettled: Vec::new(),
            tally: MemoryTally::default(),
            first_comma: None,
            comma_doubt: None,
            attributes_note: None,
        }
    }

    /// Adds the edge between `ends` whose weight is at `place`, in a row with this `separator`.
    pub fn add(
        &mut self,
        graph: &mut Graph,
        ends: [u32; 2],
        line: Line<'_>,
        mut place: Range<usize>,
        separator: u8,
    ) -> Result<()> {
        let text = line.clean;
        if text[place.clone()].starts_with('{') {
            let (weight, has_others) = row::attributes(text, place)?;
            if has_others && self.attributes_note.is_none() {
                self.attributes_note =
                    Some(line.note("attributes other than 'weight' are not read"));
            }
            let Some(weight) = weight else {
                return graph.connect(ends[0], ends[1], Rational::one());
            };
            place = weight;
        }
        let place = markup::uncast(text, unquote(text, place));
        let (word, at) = (&text[place.clone()], place.start);
        let sign = commas::sign(word);
        sign.map_or(Ok(()), |sign| self.commas.observe(sign, at))?;
        if sign.is_some() && word.contains(',') {
            self.first_comma.get_or_insert_with(|| word.into());
        }
        let weight = match sign {
            Some(Sign::DecimalComma) => {
                let pointed = format!("{}{}", &text[..at], word.replace(',', "."));
                self.weights.number(line.text, &pointed, place)
            }
            _ => self.weights.number(line.text, text, place),
        };
        let weight = weight.map_err(|error| error.within("the weight"))?;
        if sign != Some(Sign::Either) {
            return graph.connect(ends[0], ends[1], weight);
        }
        if separator != b',' && self.comma_doubt.is_none() {
            self.comma_doubt = Some(line.text.locate(commas::doubt(word, at)));
        }
        self.tally.add(2 * size_of::<([u32; 2], Rational)>())?;
        self.unsettled.push((ends, weight));
        Ok(())
    }

    /// Adds the edges that were held back.
    pub fn finish(self, graph: &mut Graph, notes: &mut Vec<String>) -> Result<()> {
        let (meaning, divisor) = match (self.commas.mark_decimals(), self.comma_doubt) {
            (None, Some(doubt)) => return Err(doubt),
            (Some(true), _) => ("decimals", 1000),
            _ => ("thousands", 1),
        };
        for ([from, to], weight) in self.unsettled {
            graph.connect(from, to, weight / Rational::from_integer(divisor.into()))?;
        }
        notes.extend(self.first_comma.map(|cell| commas::note(&cell, meaning)));
        notes.extend(self.attributes_note);
        self.weights.finish(notes)
    }
}
