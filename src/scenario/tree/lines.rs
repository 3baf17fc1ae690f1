//! Turns byte offsets into lines and columns.

use crate::scenario::Span;

/// Past this many bytes into a line, a column counts bytes. Counting characters for each value on
/// one minified line would take quadratic time.
const MAX_COUNTED_BYTES: usize = 1000;

/// A text, with the offset at which each of its lines starts.
pub struct LineIndex<'a> {
    pub text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut line_starts = vec![0];
        for (offset, _) in text.match_indices('\n') {
            line_starts.push(offset + 1);
        }
        Self { text, line_starts }
    }

    pub fn span_at(&self, offset: usize) -> Span {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.line_starts[line - 1]..self.text.floor_char_boundary(offset)];
        let width = if before.len() > MAX_COUNTED_BYTES {
            before.len()
        } else {
            before.chars().count()
        };
        Span::Text {
            line,
            column: width + 1,
        }
    }
}
