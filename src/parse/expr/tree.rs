//! An expression as the grammar has read it.

/// An expression, and the byte at which it starts.
#[derive(Clone, Debug)]
pub(crate) struct Expr<'t> {
    pub at: usize,
    pub kind: Kind<'t>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind<'t> {
    Literal(&'t str),
    Name(&'t str),
    /// A sequence at an index, or a function of one argument such as `floor(n/2)`.
    Term(&'t str, Box<Expr<'t>>),
    Call(Function, Vec<Expr<'t>>),
    Negative(Box<Expr<'t>>),
    Reciprocal(Box<Expr<'t>>),
    /// Square brackets or LaTeX's `\{ \}` around a division, which may group it, round it down or take
    /// its fractional part. They are taken to group an integer, and any other value is refused.
    Whole(Box<Expr<'t>>),
    Sum(Vec<Expr<'t>>),
    Product(Vec<Expr<'t>>),
    Power(Box<[Expr<'t>; 2]>),
    /// A sum or product over a variable: its first value, its last, and the body.
    Fold(Operator, &'t str, Box<[Expr<'t>; 3]>),
    /// The `...` that stands for summands.
    Ellipsis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Sum,
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Binomial,
    Ceiling,
    Factorial,
    Fibonacci,
    Floor,
    Lucas,
    Mod,
    Round,
}

impl Function {
    /// The function of so many `arguments` that a `word` names.
    pub fn named(word: &str, arguments: usize) -> Option<Self> {
        Some(match (&*word.to_ascii_lowercase(), arguments) {
            ("binomial" | "binom" | "comb" | "choose", 2) => Self::Binomial,
            ("c", 2) if word == "C" => Self::Binomial,
            ("mod", 2) => Self::Mod,
            ("ceiling" | "ceil", 1) => Self::Ceiling,
            ("factorial", 1) => Self::Factorial,
            ("fibonacci" | "a000045", 1) => Self::Fibonacci,
            ("floor", 1) => Self::Floor,
            ("lucas" | "lucasl" | "a000032", 1) => Self::Lucas,
            ("round", 1) => Self::Round,
            _ => return None,
        })
    }
}

impl<'t> Expr<'t> {
    /// Whether `test` holds for this expression or for one within it.
    pub fn holds(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.holds(test))
    }

    pub fn has_name(&self) -> bool {
        self.holds(&|node| matches!(node.kind, Kind::Name(_)))
    }

    pub fn mentions(&self, variable: &str) -> bool {
        match &self.kind {
            Kind::Name(name) => *name == variable,
            Kind::Fold(_, own, parts) if *own == variable => {
                parts[..2].iter().any(|end| end.mentions(variable))
            }
            _ => self.parts().iter().any(|part| part.mentions(variable)),
        }
    }

    /// Adds the name, the index and the place of each term within, in the order of the text.
    pub fn gather_terms<'a>(&'a self, terms: &mut Vec<(&'t str, &'a Self, usize)>) {
        if let Kind::Term(name, index) = &self.kind {
            terms.push((name, index, self.at));
        }
        self.parts()
            .iter()
            .for_each(|part| part.gather_terms(terms));
    }

    /// The subexpressions.
    pub fn parts(&self) -> &[Self] {
        match &self.kind {
            Kind::Literal(_) | Kind::Name(_) | Kind::Ellipsis => &[],
            Kind::Term(_, inner)
            | Kind::Negative(inner)
            | Kind::Reciprocal(inner)
            | Kind::Whole(inner) => std::slice::from_ref(inner),
            Kind::Power(parts) => &parts[..],
            Kind::Fold(_, _, parts) => &parts[..],
            Kind::Call(_, parts) | Kind::Sum(parts) | Kind::Product(parts) => parts,
        }
    }

    /// This expression inside a node of another `kind`, at the same place.
    pub fn wrapped(self, kind: fn(Box<Self>) -> Kind<'t>) -> Self {
        let at = self.at;
        let kind = kind(Box::new(self));
        Self { at, kind }
    }

    /// This expression alone, or a node of this `kind` that holds it and the `others`.
    pub fn joined(self, mut others: Vec<Self>, kind: fn(Vec<Self>) -> Kind<'t>) -> Self {
        if others.is_empty() {
            return self;
        }
        let at = self.at;
        others.insert(0, self);
        others.shrink_to_fit();
        let kind = kind(others);
        Self { at, kind }
    }
}
