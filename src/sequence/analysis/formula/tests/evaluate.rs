//! Evaluates a written closed form in complex floats, with none of the code that wrote it.

type Complex = [f64; 2];

fn times([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

fn over(a: Complex, [c, d]: Complex) -> Complex {
    times(a, [c, -d]).map(|part| part / (c * c + d * d))
}

fn plus([a, b]: Complex, sign: f64, [c, d]: Complex) -> Complex {
    [a + sign * c, b + sign * d]
}

/// The value at `n` of an expression for SymPy, and the largest number that was added in it.
pub fn evaluate(text: &str, n: i64) -> (Complex, f64) {
    let (n, x, largest) = (n as f64, [0.0; 2], 0.0);
    let mut reader = Reader {
        text,
        n,
        x,
        largest,
    };
    let value = reader.sum();
    assert_eq!(reader.text, "", "in {text}");
    (value, reader.largest)
}

/// All roots of a square-free polynomial in x, by Durand and Kerner's iteration.
pub fn roots(polynomial: &str) -> Vec<Complex> {
    let (lead, rest) = polynomial.split_once("x^").unwrap();
    let degree = rest.split(' ').next().unwrap().parse().unwrap();
    let lead = [lead.trim_end_matches('*').parse().unwrap_or(1.0), 0.0];
    let starts = std::iter::successors(Some([1.0, 0.0]), |&z| Some(times(z, [0.4, 0.9])));
    let mut roots: Vec<Complex> = starts.take(degree).collect();
    for i in (0..degree).cycle().take(80 * degree) {
        let (text, x, n, largest) = (polynomial, roots[i], 0.0, 0.0);
        let others = (0..degree).filter(|&j| j != i);
        let product = others.fold(lead, |all, j| times(all, plus(x, -1.0, roots[j])));
        roots[i] = plus(
            x,
            -1.0,
            over(
                Reader {
                    text,
                    n,
                    x,
                    largest,
                }
                .sum(),
                product,
            ),
        );
    }
    roots
}

struct Reader<'a> {
    text: &'a str,
    n: f64,
    x: Complex,
    largest: f64,
}

impl Reader<'_> {
    fn eat(&mut self, word: &str) -> bool {
        let rest = self.text.trim_start().strip_prefix(word);
        rest.map(|rest| self.text = rest).is_some()
    }

    fn sum(&mut self) -> Complex {
        let (mut sum, mut sign) = ([0.0; 2], if self.eat("-") { -1.0 } else { 1.0 });
        loop {
            let mut term = self.power();
            while let Some(is_product) = [true, false]
                .into_iter()
                .find(|&p| self.eat(if p { "*" } else { "/" }))
            {
                term = if is_product { times } else { over }(term, self.power());
            }
            self.largest = self.largest.max(term[0].abs() + term[1].abs());
            sum = plus(sum, sign, term);
            sign = match () {
                () if self.eat("+") => 1.0,
                () if self.eat("-") => -1.0,
                () => return sum,
            };
        }
    }

    fn power(&mut self) -> Complex {
        let base = self.atom();
        if !self.eat("^") {
            return base;
        }
        let exponent = self.atom()[0];
        let step = if exponent < 0.0 { over } else { times };
        (0..exponent.abs() as u32).fold([1.0, 0.0], |power, _| step(power, base))
    }

    fn atom(&mut self) -> Complex {
        if self.eat("RootSum(") {
            let (polynomial, body) = self.text.split_once(", Lambda(x, ").unwrap();
            let mut sum = [0.0; 2];
            for root in roots(polynomial) {
                (self.text, self.x) = (body, root);
                sum = plus(sum, 1.0, self.sum());
            }
            assert!(self.eat("))"));
            return sum;
        }
        let text = self.text.trim_start();
        let name = text.split(|c: char| !c.is_alphanumeric()).next().unwrap();
        self.text = &text[name.len()..];
        let mut all = Vec::new();
        if self.eat("(") {
            while !self.eat(")") {
                all.push(self.sum());
                self.eat(",");
            }
        }
        let golden = |sign: f64| libm::pow((1.0 + sign * 5f64.sqrt()) / 2.0, all[0][0]);
        let real = match (name, &all[..]) {
            ("", [value]) => return *value,
            ("x", []) => return self.x,
            ("I", []) => return [0.0, 1.0],
            // A case of Piecewise, whose last one is 0.
            ("", [value, holds]) => value[0] * holds[0],
            ("Piecewise", cases) => cases.iter().map(|case| case[0]).sum(),
            ("True", []) => 1.0,
            ("Eq", [a, b]) => f64::from(a == b),
            ("Mod", [a, b]) => a[0].rem_euclid(b[0]),
            ("n", []) => self.n,
            ("sqrt", [a]) => a[0].sqrt(),
            ("floor", [a]) => a[0].floor(),
            ("binomial", [a, k]) => {
                let factors = (0..k[0] as u32).map(f64::from);
                factors.map(|i| (a[0] - i) / (i + 1.0)).product()
            }
            ("F", [_]) => (golden(1.0) - golden(-1.0)) / 5f64.sqrt(),
            ("L", [_]) => golden(1.0) + golden(-1.0),
            (number, _) => number.parse().unwrap(),
        };
        [real, 0.0]
    }
}
