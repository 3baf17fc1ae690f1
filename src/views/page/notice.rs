//! The message at the top of the page.

use crate::scenario::Path;

/// Something that the user should know, perhaps with one thing to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// Code in it stands between backticks.
    pub text: String,
    pub offer: Option<NoticeOffer>,
}

/// The button in a notice.
#[derive(Clone, Debug, PartialEq)]
pub enum NoticeOffer {
    Undo,
    /// Shows the answers to the scenario's questions again.
    Review,
    /// Opens the form of the entry at this path, where it can be given a name and a title.
    Name(Path),
}

impl Notice {
    pub(super) fn plain(text: String) -> Self {
        Self { text, offer: None }
    }

    pub(super) fn with_undo(text: String) -> Self {
        let offer = Some(NoticeOffer::Undo);
        Self { text, offer }
    }

    pub(super) fn with_entry_to_name(text: String, entry: Path) -> Self {
        let offer = Some(NoticeOffer::Name(entry));
        Self { text, offer }
    }
}
