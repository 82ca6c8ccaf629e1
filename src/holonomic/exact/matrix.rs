//! Small matrices of long integers over a denominator, and their products.
//!
//! The NTT transforms each entry once, so d rows take 3d² transforms. Zero entries cost nothing.

use std::borrow::Cow;

use crate::holonomic::chain::Chain;
use crate::ntt::{Form, Observer, Term};
use crate::ring::{Decimal, Decimals, ProductSum, Semiring};
use crate::runtime::error::Result;

/// Matrices with entries of this length are multiplied by the NTT.
const LONG_LIMBS: usize = 40;
/// Beside such entries, those below this length are still multiplied by columns.
const SHORT_LIMBS: usize = 16;

/// A matrix of integers over a denominator.
#[derive(Clone, Debug, Default)]
pub struct FractionMatrix {
    pub columns: usize,
    /// Row by row, and then the denominator.
    pub entries: Vec<Decimal>,
}

/// For each entry of a product of matrices, the places of the pairs whose products add up to it.
pub fn pairs(
    size: usize,
    columns: usize,
) -> impl Iterator<Item = impl Iterator<Item = (usize, usize)>> {
    let places = (0..size).flat_map(move |i| (0..columns).map(move |j| (i * size, j, size)));
    let all = places.chain([(size * size, size * columns, 1)]);
    all.map(move |(row, j, count)| (0..count).map(move |k| (row + k, k * columns + j)))
}

impl FractionMatrix {
    /// The column with which `chain` starts.
    pub fn start(chain: &Chain) -> Self {
        let entries = chain.start.iter().chain([&chain.divisor]);
        let (columns, entries) = (1, entries.map(Decimal::from).collect());
        Self { columns, entries }
    }

    /// An integer, as a matrix of one row.
    pub fn scalar(value: Decimal) -> Self {
        let (columns, entries) = (1, vec![value, Decimals.one()]);
        Self { columns, entries }
    }

    /// The length of the longest entry.
    pub fn limbs(&self) -> usize {
        let lengths = self.entries.iter().map(Decimal::limb_count);
        lengths.max().unwrap_or(0)
    }

    /// This square matrix times `right`.
    pub fn times(self, right: Self, sum: &mut ProductSum, observer: Observer<'_>) -> Result<Self> {
        // A single product shares no transforms.
        let long = LONG_LIMBS * if self.columns == 1 { 2 } else { 1 };
        let (size, columns, split) = (self.columns, right.columns, self.entries.len());
        if self.limbs().min(right.limbs()) < long {
            let operands = |(a, b): (usize, usize)| (&self.entries[a], &right.entries[b]);
            let entries = pairs(size, columns).map(|pairs| sum.of(pairs.map(operands)));
            let entries = entries.collect();
            return Ok(Self { columns, entries });
        }
        let mut all = self.entries;
        all.extend(right.entries);
        // Equal entries, as a denominator has on the diagonal, become one operand.
        let (mut operands, mut places) = (Vec::<usize>::new(), vec![None; all.len()]);
        let mut operand = |at: usize| {
            *places[at].get_or_insert_with(|| {
                let equal = operands.iter().position(|&other| all[other] == all[at]);
                equal.unwrap_or_else(|| {
                    operands.push(at);
                    operands.len() - 1
                })
            })
        };
        let (mut forms, mut parts) = (Vec::<Form>::new(), Vec::new());
        for pairs in pairs(size, columns) {
            let mut form = Form::new();
            for (a, b) in pairs.map(|(a, b)| (a, split + b)) {
                match all[a].limb_count().min(all[b].limb_count()) {
                    ..SHORT_LIMBS => sum.add(&all[a], &all[b]),
                    _ => form.push(Term::new(1, operand(a), operand(b))),
                }
            }
            let known = forms.iter().position(|other| *other == form);
            let place = (!form.is_empty()).then(|| known.unwrap_or(forms.len()));
            forms.extend((place == Some(forms.len())).then_some(form));
            parts.push((sum.of(std::iter::empty()), place));
        }
        let operands = operands
            .iter()
            .map(|&at| Cow::Owned(std::mem::take(&mut all[at])));
        let operands: Vec<_> = operands.collect();
        drop(all);
        let mut values = match forms.is_empty() {
            true => Vec::new(),
            false => Decimal::long_forms(operands, &forms, observer)?,
        };
        let mut entries = Vec::with_capacity(parts.len());
        for (at, (short, place)) in parts.iter().enumerate() {
            let mut value = match *place {
                Some(i) if parts[at + 1..].iter().any(|part| part.1 == *place) => values[i].clone(),
                Some(i) => std::mem::take(&mut values[i]),
                None => Decimal::default(),
            };
            Decimals.add_assign(&mut value, short);
            entries.push(value);
        }
        Ok(Self { columns, entries })
    }
}
