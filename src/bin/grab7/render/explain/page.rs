//! Paragraphs and tables of plain text.

use std::io::{self, Write};

use crate::output::{Output, stderr};

const LINE_WIDTH: usize = 88;

/// An explanation, built in memory so that a failure prints none of it.
#[derive(Default)]
pub struct Page(String);

impl Page {
    /// Adds a paragraph, wrapped.
    pub(super) fn paragraph(&mut self, text: impl AsRef<str>) {
        self.0.push('\n');
        let mut column = 0;
        for word in text.as_ref().split(' ') {
            if column > 0 {
                let fits = column + 1 + word.len() <= LINE_WIDTH;
                self.0.push(if fits { ' ' } else { '\n' });
                column = if fits { column + 1 } else { 0 };
            }
            self.0.push_str(word);
            column += word.len();
        }
        self.0.push('\n');
    }

    /// Adds indented lines, not wrapped.
    pub(super) fn verbatim(&mut self, lines: impl IntoIterator<Item = String>) {
        self.0.push('\n');
        for line in lines {
            self.0.extend(["    ", line.trim_end(), "\n"]);
        }
    }

    /// Adds a table of right-aligned cells.
    pub(super) fn table(&mut self, rows: &[Vec<String>]) {
        let width = |column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(String::len)
                .max()
        };
        let widths: Vec<usize> = (0..).map_while(width).collect();
        self.verbatim(rows.iter().map(|row| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell:>width$}"));
            cells.collect::<Vec<_>>().join("  ")
        }));
    }

    /// Prints the page after the answer, or on stderr if stdout is JSON.
    pub fn print(&self, out: &mut Output) -> io::Result<()> {
        if !out.is_json() {
            return out.write_all(self.0.as_bytes());
        }
        out.flush()?;
        stderr::line(self.0.trim_end());
        Ok(())
    }
}

/// The row that stands for those left out.
pub(super) fn ellipsis_row() -> Vec<String> {
    vec!["...".into()]
}
