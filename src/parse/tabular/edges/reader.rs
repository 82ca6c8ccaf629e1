//! The rows of an edge list become a graph. What the first row is may show only at the end.

use num_traits::One;

use super::columns::{self, Columns};
use super::contest::Contest;
use super::row::{self, Line, Row};
use super::weighted::WeightedEdges;
use super::{lookalikes, pairs};
use crate::integer::rational::Rational;
use crate::model::Graph;
use crate::parse::tabular::commas;
use crate::parse::tabular::heading::{self, SEPARATORS};
use crate::parse::text::clean::{Comments, Text};
use crate::parse::text::excerpt::{counted, quote};
use crate::parse::text::label::is_data;
use crate::parse::text::lines::{LineReader, Unit};
use crate::parse::text::slices::{Place, unquote};
use crate::runtime::error::{Error, Reason, Result};
use crate::runtime::progress;

const FORM: &str = "write an edge as `u v` or `u v weight`";

/// `header` says whether the first row is one, if the caller knows.
pub(crate) fn read(
    lines: &mut LineReader<'_>,
    header: Option<bool>,
    notes: &mut Vec<String>,
) -> Result<Graph> {
    lines.comments = Comments::Nowhere;
    let mut has_noted = false;
    let mut next_line = |lines: &mut LineReader<'_>, notes: &mut Vec<String>| -> Result<_> {
        while lines.advance(Unit::Row)? {
            let (line, clean) = (lines.clean(), row::uncommented(lines.clean()));
            if line.starts_with('%') {
                heading::refuse_matrix_market(0, line).map_err(|error| lines.locate(error))?;
            }
            let is_filled =
                clean.starts_with(|c: char| c.is_ascii_alphanumeric()) || !heading::is_blank(clean);
            if is_filled && !heading::names_separator(clean) {
                return Ok(Some(clean.len()));
            }
            if line
                .strip_prefix('#')
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
            {
                let note = "this is skipped as a comment; put a label that starts with # in quotes";
                notes.extend(lines.once(&mut has_noted, Some(note.into())));
            }
        }
        Ok(None)
    };
    let length = next_line(lines, notes)?.ok_or_else(no_edges)?;
    let Text {
        typed,
        start,
        names_line,
        comments,
    } = lines.text();
    let (typed, clean) = (typed.to_string(), lines.clean()[..length].to_string());
    let text = Text {
        typed: &typed,
        start,
        names_line,
        comments,
    };
    let top = Line {
        text,
        clean: &clean,
    };
    let mut next = next_line(lines, notes)?;

    // On the only line, semicolons separate edges, unless nothing else could separate their cells.
    let all = if next.is_none() {
        unquote(&clean, 0..length)
    } else {
        0..length
    };
    let has_edges = next.is_none() && clean[all.clone()].contains([' ', '\t', ',']);
    let mut places = row::parts(&clean, all.clone(), b";")
        .filter(|place| has_edges && !heading::is_blank(&clean[place.clone()]));
    let first = places.next().unwrap_or(all);
    let mut reader = Reader::new(top, first, header, notes)?;
    for place in places {
        progress::checkpoint()?;
        reader.row(top, place)?;
    }
    while let Some(length) = next {
        let (text, clean) = (lines.text(), &lines.clean()[..length]);
        reader.row(Line { text, clean }, 0..length)?;
        next = next_line(lines, notes)?;
    }
    reader.finish(notes)
}

fn no_edges() -> Error {
    Error::bad_input(format!("there are no edges; {FORM}, one to a line"))
}

/// What the first row may be.
enum Opening {
    Names,
    /// A header or an edge. It is not added until that is known.
    Numbers(Contest),
    /// An edge between two words, which may be names after all.
    Words,
    Edge,
}

/// What the rows below the first have shown.
#[derive(Default)]
struct Below {
    rows: usize,
    has_first_width: bool,
    has_first_separator: bool,
    has_first_vertex: bool,
    has_words: bool,
}

struct Reader<'t> {
    top: Line<'t>,
    first_place: Place,
    first: Row,
    header: Option<bool>,
    opening: Opening,
    below: Below,
    columns: Columns,
    row: Row,
    graph: Graph,
    weighted: WeightedEdges,
    has_weights: bool,
    /// Whether some label starts with no digit.
    has_labels: bool,
    /// The first of each kind: refusals that other rows may bear out, and notes.
    gap: Option<Error>,
    mixed: Option<(Error, String)>,
    spaced: Option<String>,
    unweighted: Option<String>,
}

impl<'t> Reader<'t> {
    fn new(
        top: Line<'t>,
        place: Place,
        header: Option<bool>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (text, mut first, mut skipped) = (top.clean, Row::default(), Vec::new());
        first.split(text, place.clone(), Some(b' '));
        let columns = columns::read(text, &first.cells, header == Some(true), &mut skipped);
        let columns = columns.map_err(|error| top.text.locate(error))?;
        let opening = if columns.is_some() {
            notes.push(heading::note(top.text.start.line, &text[place.clone()]));
            notes.append(&mut skipped);
            Opening::Names
        } else {
            first.split(text, place.clone(), None);
            let label = |i: usize| row::label(text, first.cells.get(i)?.clone()).ok();
            let ends = label(0).zip(label(1));
            match (ends.as_ref().and_then(|(n, m)| Contest::new(n, m)), header) {
                (_, Some(false)) => Opening::Edge,
                (Some(contest), _) => Opening::Numbers(contest),
                (None, Some(true)) => {
                    let message = "this is no header; one is `n m`, for n vertices and m edges, \
                                   or names the columns";
                    return Err(top.error(place.start, message));
                }
                _ if first.cells.len() == 2
                    && ends.is_some_and(|(u, v)| !is_data(&u) && !is_data(&v)) =>
                {
                    Opening::Words
                }
                _ => Opening::Edge,
            }
        };
        let mut reader = Self {
            top,
            first_place: place,
            first,
            header,
            opening,
            below: Below::default(),
            columns: columns.unwrap_or_default(),
            row: Row::default(),
            graph: Graph::new(),
            weighted: WeightedEdges::new(),
            has_weights: false,
            has_labels: false,
            gap: None,
            mixed: None,
            spaced: None,
            unweighted: None,
        };
        if matches!(reader.opening, Opening::Words | Opening::Edge) {
            reader.first_edge()?;
            reader.below = Below::default();
        }
        Ok(reader)
    }

    fn first_edge(&mut self) -> Result<()> {
        self.row
            .split(self.top.clean, self.first_place.clone(), None);
        self.edge(self.top)
            .map_err(|error| self.top.text.locate(error))
    }

    /// Reads a row below the first.
    fn row(&mut self, line: Line<'_>, place: Place) -> Result<()> {
        let names = matches!(self.opening, Opening::Names).then_some(self.first.separator);
        self.row.split(line.clean, place.clone(), names);
        let has_first_width = self.row.cells.len() == self.first.cells.len();
        if let Opening::Numbers(contest) = &self.opening
            && self.below.rows == 0
            && (has_first_width && self.header.is_none() && self.may_be_edge())
        {
            // The first row is an edge or is refused, so its vertices keep their place.
            self.graph.add_vertex(contest.vertices)?;
            self.graph.add_vertex(contest.edges)?;
        }
        self.below.rows += 1;
        self.below.has_first_width |= has_first_width;
        self.below.has_first_separator |= self.row.separator == self.first.separator;
        let is_word =
            |cell: &Place| line.clean[cell.clone()].starts_with(|c: char| !c.is_ascii_digit());
        if self.row.cells.last().is_some_and(is_word)
            && self.header != Some(false)
            && columns::name_ends(line.clean, &self.row.cells)
        {
            let message = "these column names are not the first row; remove the lines above them, \
                           or start those with #";
            return Err(line.error(place.start, message));
        }
        self.edge(line).map_err(|error| line.text.locate(error))
    }

    /// Whether the first row, which starts with two numbers, has the form of an edge.
    fn may_be_edge(&self) -> bool {
        match &self.first.cells[2..] {
            [weight] => is_data(&self.top.clean[weight.clone()]),
            rest => rest.is_empty(),
        }
    }

    /// Adds the edge in `self.row`.
    fn edge(&mut self, line: Line<'_>) -> Result<()> {
        let (text, cells) = (line.clean, &self.row.cells);
        let (start, end) = (
            cells.first().map_or(0, |cell| cell.start),
            cells.last().map_or(0, |cell| cell.end),
        );
        let [Some(from), Some(to)] = self.columns.ends.map(|i| cells.get(i).cloned()) else {
            let message =
                format!("an end of the edge is missing; {FORM}, and start a title with #");
            return Err(Error::bad_input_at(end, message));
        };
        let labels = [
            row::label(text, from.clone())?,
            row::label(text, to.clone())?,
        ];
        let mut weight = self.columns.weight.and_then(|i| cells.get(i)).cloned();
        let surplus = match &cells[self.columns.width.min(cells.len())..] {
            [last] if weight.is_none() && text[last.clone()].starts_with('{') => {
                weight = Some(last.clone());
                None
            }
            rest => rest.first(),
        };
        if let Some(surplus) = surplus {
            let message = match self.opening {
                Opening::Names => {
                    "this cell has no name above it; name each column, or remove it".into()
                }
                _ => format!(
                    "this cell is one too many; {FORM}, with quotes around a label that holds a \
                     separator, and start a title with #"
                ),
            };
            return Err(Error::bad_input_at(surplus.start, message));
        }
        if self.row.separator != b' ' && !matches!(self.opening, Opening::Names) {
            self.observe_separators(line, [from, to], start..end)?;
        }
        let ends = [
            self.graph.vertex(&labels[0])?,
            self.graph.vertex(&labels[1])?,
        ];
        self.has_labels |= labels
            .iter()
            .any(|label| !label.as_bytes()[0].is_ascii_digit());
        match &mut self.opening {
            Opening::Numbers(contest) => {
                contest.add_edge([&labels[0], &labels[1]], line.text.start.line)
            }
            Opening::Words => {
                self.below.has_first_vertex |= ends[0].min(ends[1]) < 2;
                self.below.has_words =
                    self.below.has_words || !labels.iter().all(|label| row::is_number(label));
            }
            _ => {}
        }
        let Some(place) = weight else {
            if let Some(at) = self.row.gap.filter(|_| self.gap.is_none()) {
                self.gap = Some(line.error(
                    at,
                    "this cell is empty, and other edges have three; fill it",
                ));
            }
            if self.unweighted.is_none() {
                let edge = quote(&text[start..end]);
                self.unweighted = Some(line.note(format_args!(
                    "{edge} is read as an edge of weight 1, though others state theirs"
                )));
            }
            return self.graph.connect(ends[0], ends[1], Rational::one());
        };
        self.has_weights = true;
        self.weighted
            .add(&mut self.graph, ends, line, place, self.row.separator)
    }

    /// Looks for a separator inside a label, and for one that may have been taken out of a label.
    fn observe_separators(&mut self, line: Line<'_>, ends: [Place; 2], all: Place) -> Result<()> {
        let text = line.clean;
        if self.row.is_mixed && self.mixed.is_none() {
            let message = "this may be an edge with a weight, or one whose label holds a space; \
                           put such labels in quotes, or name the columns";
            let note = format!(
                "{} is read as an edge with a weight",
                quote(&text[all.clone()])
            );
            self.mixed = Some((line.error(all.start, message), line.note(note)));
        }
        let is_spaced = |end: &&Place| {
            let cell = &text[(*end).clone()];
            cell.contains(SEPARATORS) && !cell.starts_with(['"', '('])
        };
        let Some(end) = ends.iter().find(is_spaced) else {
            return Ok(());
        };
        let (label, last) = (&text[end.clone()], text[all].rsplit(' ').next());
        if label.split_whitespace().count() > 2
            && last.and_then(commas::sign).is_some()
            && self.row.cells.len() == 2
        {
            let message =
                "this comma may mark decimals; write a point, or separate the cells with `;`";
            return Err(Error::bad_input_at(end.end, message));
        }
        self.spaced.get_or_insert_with(|| {
            line.note(format_args!("{} is read as one label", quote(label)))
        });
        Ok(())
    }

    /// Decides what the first row was.
    fn settle_opening(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let (top, place, below) = (self.top, self.first_place.clone(), &self.below);
        let (first, refuse) = (quote(&top.clean[place.clone()]), |message| {
            Err(top.error(place.start, message))
        });
        let doubt = |message| {
            Err(top
                .error(place.start, message)
                .because(Reason::HeaderOrEdge))
        };
        match std::mem::replace(&mut self.opening, Opening::Edge) {
            Opening::Names if self.columns.needs_weights && !self.has_weights => refuse(format!(
                "{first} is no edge, and has no column of weights below it; {FORM}, \
                 and start a title with #"
            )),
            Opening::Names if below.rows == 0 => Err(no_edges()),
            Opening::Words if below.rows > 0 && !below.has_first_vertex => {
                let is_name = |cell| columns::role(top.clean, cell).is_some();
                if self.first.cells.iter().any(is_name)
                    || !below.has_words
                    || !below.has_first_separator
                    || !below.has_first_width
                {
                    return doubt(format!(
                        "{first} may be an edge, or a header that does not name source and target"
                    ));
                }
                let note = "is read as an edge, and not as a header, though its ends never recur";
                notes.push(top.note(format_args!("{first} {note}")));
                Ok(())
            }
            Opening::Numbers(contest) => {
                let (vertices, edges, may_be_edge) =
                    (contest.vertices, contest.edges, self.may_be_edge());
                let header = format!(
                    "a header for {} and {}",
                    counted(vertices, "vertex", "vertices"),
                    counted(edges, "edge", "edges")
                );
                let is_like_edges = may_be_edge && (below.has_first_width || below.rows == 0);
                match (contest.misfit(), self.header) {
                    (None, None) if is_like_edges => {
                        doubt(format!("{first} may be an edge, or {header}"))
                    }
                    (None, _) => {
                        let note = format_args!("{first} is read as {header}");
                        notes.extend(self.header.is_none().then(|| top.note(note)));
                        contest
                            .labels()
                            .try_for_each(|label| self.graph.add_vertex(label))
                    }
                    (Some(cause), None) if may_be_edge => {
                        if !is_like_edges
                            || (contest.labels_fit() && edges > vertices && below.rows > 0)
                        {
                            notes.push(top.note(format_args!(
                                "{first} is read as an edge, and not as a header: {cause}"
                            )));
                        }
                        self.first_edge()
                    }
                    (Some(cause), None) => refuse(format!(
                        "{first} is no edge, and does not fit as a header: {cause}; {FORM}"
                    )),
                    (Some(cause), _) => refuse(format!("this header does not fit: {cause}")),
                }
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self, notes: &mut Vec<String>) -> Result<Graph> {
        self.settle_opening(notes)?;
        let has_pairs = self.spaced.is_some() || self.unweighted.is_some();
        if self.has_weights {
            self.gap.map_or(Ok(()), Err)?;
            notes.extend(self.unweighted);
        }
        match (self.mixed, self.spaced) {
            (Some((refusal, _)), _) if has_pairs => return Err(refusal),
            (mixed, spaced) => notes.extend(mixed.map(|(_, note)| note).or(spaced)),
        }
        if self.has_labels {
            notes.extend(lookalikes::note(&self.graph.vertices()));
        }
        let is_pair = |cell: &Place| pairs::is_pair(&self.top.clean[cell.clone()]);
        if self.first.cells.first().is_some_and(is_pair) {
            notes.extend(pairs::note(&self.graph.vertices(), self.has_weights));
        }
        self.weighted.finish(&mut self.graph, notes)?;
        Ok(self.graph)
    }
}
