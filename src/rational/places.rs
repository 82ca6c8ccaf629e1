//! Decimal places of terms and sums.

use super::scaled::Scaled;
use crate::integer::rational::Places;
use crate::runtime::error::Result;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Stream;

impl Scaled {
    pub fn places(&self, question: &Question, places: Places) -> Result<String> {
        let value = self.fraction(question)?;
        places.of_quotient(value.numerator(), value.denominator())
    }

    pub fn places_of_range(&self, question: &Question, places: Places) -> Result<Stream<String>> {
        Ok(Box::new(self.fractions(question)?.map(move |value| {
            value.and_then(|value| places.of_quotient(value.numerator(), value.denominator()))
        })))
    }
}
