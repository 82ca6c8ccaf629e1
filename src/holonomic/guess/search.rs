//! The fit with the fewest unknowns, (order + 1)·(degree + 1), and of those the lowest order.
//!
//! A fit of order r and degree d is one of every higher order and degree too. So a bound u on the
//! unknowns needs only the 2√u corners of the region below it, in O(u³·log u) products. The bound
//! grows in rounds, until the terms can confirm no more or the fuel ends.

use super::interpolation::{Image, Samples, primes};
use super::lifting::{Fit, Given};
use crate::integer::crt::out_of_primes;
use crate::integer::primes::word_primes;
use crate::poly::gcd::gcd_mod_cost;
use crate::poly::minimal::pade;
use crate::ring::Semiring;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, ErrorKind, Reason, Result};
use crate::runtime::fuel::Fuel;

/// The unknowns of the first round.
const FIRST_BOUND: usize = 12;
const TASK: &str = "the search for a recurrence";

/// The fit with constant coefficients and the lowest order, if that is at most `max_order`.
pub(super) fn constant(given: Given<'_>, max_order: usize) -> Result<Option<Fit>> {
    let image = |samples: &Samples| {
        let coefficients = pade::minimal_denominator(&samples.field, &samples.terms)?;
        let width = coefficients.len();
        Ok((width <= max_order + 1).then_some(Image {
            width,
            coefficients,
        }))
    };
    given.lift(&mut word_primes(), gcd_mod_cost(given.terms.len()), &image)
}

/// The best fit of degree up to `max_degree` that a spare term confirms, within `seconds` of
/// search. `constant` is the best of degree 0.
pub(super) fn best(
    given: Given<'_>,
    constant: Option<&Fit>,
    max_degree: usize,
    seconds: f64,
) -> Result<Fit> {
    for samples in primes().filter_map(|prime| given.modulo(prime)) {
        let mut search = Search {
            samples,
            max_degree,
            max_unknowns: constant.map_or(given.terms.len(), Vec::len),
            fuel: Fuel::new(TASK, seconds),
            seen: Vec::new(),
            best: None,
            exception: None,
        };
        let unfinished = search.run()?;
        let Some((order, degree)) = search.best else {
            return (constant.cloned()).ok_or_else(|| search.failure(given, unfinished));
        };
        let image =
            |samples: &Samples| samples.fit(order, degree, &mut Fuel::new(TASK, f64::INFINITY));
        let mut fuel = Fuel::new(TASK, seconds);
        search.samples.fit(order, degree, &mut fuel)?;
        let each = Cost::time(seconds - fuel.left());
        // Without a fit over the integers, the search's prime was unlucky.
        if let Some(fit) = given.lift(&mut primes(), each, &image)? {
            return Ok(fit);
        }
    }
    Err(out_of_primes())
}

struct Search {
    samples: Samples,
    max_degree: usize,
    max_unknowns: usize,
    fuel: Fuel,
    /// The order and degree of each fit so far. No fit above one of them is looked for.
    seen: Vec<(usize, usize)>,
    best: Option<(usize, usize)>,
    /// The position of a late exception, for which a fit was rejected.
    exception: Option<usize>,
}

impl Search {
    /// Gives the unknowns that were reached, if the fuel ended first.
    fn run(&mut self) -> Result<Option<usize>> {
        let mut reached = 0;
        while self.best.is_none() && reached < self.max_unknowns {
            let bound = FIRST_BOUND.max(reached * 3 / 2).min(self.max_unknowns);
            let before = self.fuel.left();
            match self.round(bound) {
                Err(error) if error.kind() == ErrorKind::Limit => return Ok(Some(reached)),
                outcome => outcome?,
            }
            reached = bound;
            // The next round takes as much longer as the cube of its bound.
            let growth = (self.max_unknowns as f64 / bound as f64).min(1.5).powi(3);
            if bound < self.max_unknowns && growth * (before - self.fuel.left()) > self.fuel.left()
            {
                return Ok(Some(reached));
            }
        }
        Ok(None)
    }

    /// The highest degree to try at this `order`, with up to `bound` unknowns and a spare term.
    fn ceiling(&self, order: usize, bound: usize) -> usize {
        let confirmable = ((self.samples.terms.len() + 1) / (order + 1)).saturating_sub(2);
        let below = self.seen.iter().filter(|seen| seen.0 <= order);
        let limits = below.map(|seen| seen.1).chain([bound / (order + 1)]);
        (limits.map(|limit| limit.saturating_sub(1)))
            .fold(confirmable.min(self.max_degree), usize::min)
    }

    fn round(&mut self, mut bound: usize) -> Result<()> {
        let mut low = 1;
        while let degree @ 1.. = self.ceiling(low, bound) {
            let same = (low..).take_while(|&order| self.ceiling(order, bound) == degree);
            let mut high = same.last().unwrap_or(low);
            if let Some(mut image) = self.samples.fit(high, degree, &mut self.fuel)? {
                while low < high {
                    let middle = low.midpoint(high);
                    match self.samples.fit(middle, degree, &mut self.fuel)? {
                        Some(lower) => (image, high) = (lower, middle),
                        None => low = middle + 1,
                    }
                }
                self.seen.push((high, image.degree()));
                if self.is_evidence(&image)? {
                    self.best = Some((high, image.degree()));
                    bound = image.coefficients.len() - 1;
                }
            }
            low = high + 1;
        }
        Ok(())
    }

    /// Whether a fit says something of the terms to come. Two kinds do not, however many terms are
    /// spare: one that any terms with the same zeros have, as for 1, 0, 0, 1, 0, 0, 0, 0, 1, …;
    /// and one whose polynomials all vanish at a late index, as for ⌊√n⌋, which only excuses the
    /// term there.
    fn is_evidence(&mut self, image: &Image) -> Result<bool> {
        let Samples {
            field,
            ref terms,
            offset,
        } = self.samples;
        if terms.contains(&0) {
            let mut rng = fastrand::Rng::with_seed(field.word());
            let random = |&term: &u64| term.min(1) * rng.u64(1..field.word());
            let terms = terms.iter().map(random).collect();
            let generic = Samples {
                field,
                terms,
                offset,
            };
            if (generic.fit(image.width - 1, image.degree(), &mut self.fuel)?).is_some() {
                return Ok(false);
            }
        }
        let is_exception = |&position: &usize| {
            let n = self.samples.index(position);
            let horner = |high, &low| field.dot([(&high, &n), (&low, &1)].into_iter());
            (0..image.width).all(|i| image.polynomial(i).rev().fold(0, horner) == 0)
        };
        let zeros = terms.iter().take_while(|&&term| term == 0).count();
        let late = (zeros.midpoint(terms.len()) + 1..terms.len()).find(is_exception);
        self.exception = self.exception.or(late);
        Ok(late.is_none())
    }

    fn failure(&self, given: Given<'_>, unfinished: Option<usize>) -> Error {
        let count = given.terms.len();
        let terms = if count == 1 { "term" } else { "terms" };
        let degree = match self.max_degree {
            max_degree if max_degree < count => format!("degree up to {max_degree}"),
            _ => "any degree".into(),
        };
        let exception = self.exception.map_or(String::new(), |position| {
            let index = given.offset + position;
            format!("; one fits only by making an exception at n = {index}")
        });
        match unfinished {
            Some(reached) => Error::limit(format!(
                "no recurrence of {degree} with up to {reached} unknowns fits the {count} terms, \
                 and the search for a larger one is past its fixed budget{exception}"
            )),
            None => Error::no_answer(format!(
                "no recurrence of {degree} is confirmed by the {count} {terms}{exception}"
            ))
            .because(Reason::TooFewTerms),
        }
    }
}
