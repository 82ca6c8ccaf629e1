//! One regular expression, in the syntax of the `regex` crate with `\d`, `\w` and `\b` in ASCII.

use std::fmt::Display;

use regex_syntax::ast::{self, Ast, ClassSet, ClassSetItem};
use regex_syntax::hir::{self, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use super::alphabet::contains;
use crate::model::fault::{fault, printable};
use crate::runtime::error::{Error, Reason, Result};

/// The long s and the Kelvin sign, which are other cases of `s` and `k`.
const ODD_CASES: [char; 2] = ['\u{17f}', '\u{212a}'];

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    text: String,
    pub hir: Hir,
    /// Each character that stands for itself, with its byte.
    literals: Vec<(usize, char)>,
    /// The byte of the first part that matches all but some characters.
    complement: Option<usize>,
    /// The byte of the first flag that ignores case.
    folding: Option<usize>,
    /// The byte of a `+` right after a repeat, which means different things in different dialects.
    possessive: Option<usize>,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self> {
        let mut pattern = Self {
            text: text.into(),
            hir: Hir::empty(),
            literals: Vec::new(),
            complement: None,
            folding: None,
            possessive: None,
        };
        let ast = ast::parse::Parser::new().parse(text);
        let mut ast =
            ast.map_err(|error| pattern.fault(error.span().start.offset, error.kind()))?;
        pattern.visit(&mut ast);
        if let Some(byte) = pattern.possessive {
            let message =
                "possessive repeats are not supported; to repeat a repeat, put it in parentheses";
            return Err(pattern.fault(byte, message));
        }
        let hir = hir::translate::Translator::new().translate(text, &ast);
        pattern.hir =
            hir.map_err(|error| pattern.fault(error.span().start.offset, error.kind()))?;
        Ok(pattern)
    }

    fn fault(&self, byte: usize, message: impl Display) -> Error {
        fault("the pattern", &self.text, byte, message)
    }

    /// Records the literals, complements and case flags, and puts ASCII classes in place of `\d` and
    /// `\w`. The parser limits the depth of this recursion.
    fn visit(&mut self, ast: &mut Ast) {
        let span = *ast.span();
        match ast {
            Ast::Empty(_) | Ast::Assertion(_) => {}
            Ast::Flags(set) => self.note_flags(Some(&set.flags)),
            Ast::Literal(literal) => self.literals.push((span.start.offset, literal.c)),
            Ast::Dot(_) => self.note_complement(span, true),
            Ast::ClassUnicode(class) => self.note_complement(span, class.is_negated()),
            Ast::ClassPerl(class) => {
                let mut kind = ClassSet::Item(ClassSetItem::Perl((**class).clone()));
                self.visit_set(&mut kind);
                let negated = false;
                *ast = Ast::class_bracketed(ast::ClassBracketed {
                    span,
                    negated,
                    kind,
                });
            }
            Ast::ClassBracketed(class) => {
                self.note_complement(span, class.negated);
                self.visit_set(&mut class.kind);
            }
            Ast::Repetition(repetition) => {
                if repetition.op.kind == ast::RepetitionKind::OneOrMore
                    && matches!(*repetition.ast, Ast::Repetition(_))
                {
                    self.possessive = Some(repetition.op.span.start.offset);
                }
                self.visit(&mut repetition.ast);
            }
            Ast::Group(group) => {
                self.note_flags(group.flags());
                self.visit(&mut group.ast);
            }
            Ast::Alternation(parts) => parts.asts.iter_mut().for_each(|part| self.visit(part)),
            Ast::Concat(parts) => parts.asts.iter_mut().for_each(|part| self.visit(part)),
        }
    }

    fn visit_set(&mut self, set: &mut ClassSet) {
        match set {
            ClassSet::Item(item) => self.visit_item(item),
            ClassSet::BinaryOp(operation) => {
                self.visit_set(&mut operation.lhs);
                self.visit_set(&mut operation.rhs);
            }
        }
    }

    fn visit_item(&mut self, item: &mut ClassSetItem) {
        let span = *item.span();
        match item {
            ClassSetItem::Empty(_) | ClassSetItem::Range(_) => {}
            ClassSetItem::Literal(literal) => self.literals.push((span.start.offset, literal.c)),
            ClassSetItem::Ascii(class) => self.note_complement(span, class.negated),
            ClassSetItem::Unicode(class) => self.note_complement(span, class.is_negated()),
            &mut ClassSetItem::Perl(ast::ClassPerl {
                ref kind, negated, ..
            }) => {
                self.note_complement(span, negated);
                let kind = match kind {
                    ast::ClassPerlKind::Digit => ast::ClassAsciiKind::Digit,
                    ast::ClassPerlKind::Word => ast::ClassAsciiKind::Word,
                    ast::ClassPerlKind::Space => return,
                };
                *item = ClassSetItem::Ascii(ast::ClassAscii {
                    span,
                    kind,
                    negated,
                });
            }
            ClassSetItem::Bracketed(class) => {
                self.note_complement(span, class.negated);
                self.visit_set(&mut class.kind);
            }
            ClassSetItem::Union(union) => {
                (union.items.iter_mut()).for_each(|item| self.visit_item(item))
            }
        }
    }

    fn note_complement(&mut self, span: ast::Span, is_complement: bool) {
        self.complement = self
            .complement
            .or(is_complement.then_some(span.start.offset));
    }

    fn note_flags(&mut self, flags: Option<&ast::Flags>) {
        let folds =
            |flags: &&ast::Flags| flags.flag_state(ast::Flag::CaseInsensitive) == Some(true);
        self.folding = (self.folding).or(flags.filter(folds).map(|flags| flags.span.start.offset));
    }

    /// The characters that it names, as a part of an alphabet.
    pub fn named(&self) -> Result<ClassUnicode> {
        let refuse = |byte, message| Err(self.fault(byte, message).because(Reason::NoAlphabet));
        if let Some(byte) = self.complement {
            return refuse(
                byte,
                "this matches characters that it does not name, so it needs an alphabet",
            );
        }
        let mut ranges = Vec::from_iter(self.literals.iter().map(|&(_, c)| only(c)));
        collect_ranges(&self.hir, &mut ranges);
        let named = ClassUnicode::new(ranges);
        match self.folding {
            Some(byte) if ODD_CASES.iter().any(|&c| contains(&named, c)) => refuse(
                byte,
                "without case, `k` and `s` match the Kelvin sign and the long s too, so this needs an alphabet",
            ),
            _ => Ok(named),
        }
    }

    /// Refuses a literal that is outside the `alphabet`.
    pub fn admit(&self, alphabet: &ClassUnicode) -> Result<()> {
        let is_inside = |c: char| {
            let mut cases = ClassUnicode::new([only(c)]);
            if self.folding.is_some() {
                cases.case_fold_simple();
            }
            let mut cases = cases.iter().flat_map(|range| range.start()..=range.end());
            cases.any(|c| contains(alphabet, c))
        };
        let Some(&(byte, c)) = self.literals.iter().find(|literal| !is_inside(literal.1)) else {
            return Ok(());
        };
        let hint = match c {
            ',' | ';' | ' ' => "; separate alternatives with `|`",
            _ => "",
        };
        let message = format!("`{}` is not in the alphabet{hint}", printable([c]));
        Err(self.fault(byte, message))
    }
}

fn only(c: char) -> ClassUnicodeRange {
    ClassUnicodeRange::new(c, c)
}

/// The parser admits a class of bytes only if they are ASCII.
fn characters(class: &Class) -> ClassUnicode {
    match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class.to_unicode_class().unwrap_or_else(ClassUnicode::empty),
    }
}

/// Adds the characters of each literal and class.
pub(super) fn collect_ranges(hir: &Hir, ranges: &mut Vec<ClassUnicodeRange>) {
    match hir.kind() {
        HirKind::Literal(text) => ranges.extend(String::from_utf8_lossy(&text.0).chars().map(only)),
        HirKind::Class(class) => ranges.extend(characters(class).iter()),
        kind => (kind.subs().iter()).for_each(|sub| collect_ranges(sub, ranges)),
    }
}

/// The same language over the `alphabet`, with no groups, and with word boundaries in ASCII.
pub(super) fn narrowed(hir: &Hir, alphabet: &ClassUnicode) -> Hir {
    let all = |subs: &[Hir]| subs.iter().map(|sub| narrowed(sub, alphabet)).collect();
    match hir.kind() {
        HirKind::Empty | HirKind::Literal(_) => hir.clone(),
        HirKind::Class(class) => {
            let mut class = characters(class);
            class.intersect(alphabet);
            Hir::class(Class::Unicode(class))
        }
        HirKind::Look(look) => Hir::look(match look {
            Look::WordUnicode => Look::WordAscii,
            Look::WordUnicodeNegate => Look::WordAsciiNegate,
            Look::WordStartUnicode => Look::WordStartAscii,
            Look::WordEndUnicode => Look::WordEndAscii,
            Look::WordStartHalfUnicode => Look::WordStartHalfAscii,
            Look::WordEndHalfUnicode => Look::WordEndHalfAscii,
            other => *other,
        }),
        HirKind::Repetition(many) => Hir::repetition(many.with(narrowed(&many.sub, alphabet))),
        HirKind::Capture(group) => narrowed(&group.sub, alphabet),
        HirKind::Concat(subs) => Hir::concat(all(subs)),
        HirKind::Alternation(subs) => Hir::alternation(all(subs)),
    }
}

/// About how many states its NFA has.
pub(super) fn nfa_states(hir: &Hir) -> f64 {
    match hir.kind() {
        HirKind::Literal(text) => text.0.len() as f64,
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
            4.0 * class.ranges().len() as f64
        }
        HirKind::Repetition(many) => {
            f64::from(many.max.unwrap_or(many.min).max(1)) * (1.0 + nfa_states(&many.sub))
        }
        kind => 1.0 + kind.subs().iter().map(nfa_states).sum::<f64>(),
    }
}
