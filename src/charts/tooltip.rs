//! What a chart says about the place under the pointer.

use crate::scenario::Path;
use crate::units::Time;

/// The text to show beside the pointer, and what a click there selects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tooltip {
    pub title: String,
    pub lines: Vec<TooltipLine>,
    /// The framework or executor under the pointer, if there is one.
    pub selects: Option<Path>,
    /// When that is best looked at, if not at the playhead.
    pub selects_at: Option<Time>,
}

/// One line of a [`Tooltip`].
#[derive(Clone, Debug, PartialEq)]
pub struct TooltipLine {
    /// The index into the palette of the framework that the line is about, if it is to be shown.
    pub colour: Option<usize>,
    pub text: String,
}

impl Tooltip {
    /// Returns a tooltip that has no lines yet, and selects nothing.
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// Adds a line with no colour.
    pub(super) fn push(&mut self, text: String) {
        self.push_coloured(None, text);
    }

    pub(super) fn push_coloured(&mut self, colour: Option<usize>, text: String) {
        self.lines.push(TooltipLine { colour, text });
    }
}
