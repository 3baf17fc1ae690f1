//! Removes what terminals, chat tools and `curl` leave around a file's text, and says what it did.
//!
//! [`clean`] runs once on every text that a user opens, imports or pastes. What it removes above
//! the content is replaced by blank lines, so later errors name the lines of the user's own file.

use std::fmt;

use super::Node;
use super::encoding::{self, EncodingError};

const BYTE_ORDER_MARK: char = '\u{FEFF}';
const NO_BREAK_SPACE: char = '\u{A0}';
const ESCAPE: char = '\u{1B}';
const CURLY_DOUBLE_QUOTES: [char; 2] = ['“', '”'];
const CURLY_SINGLE_QUOTES: [char; 2] = ['‘', '’'];
const FENCE: &str = "```";

/// Text that is ready for a parser, with what the user should be told about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cleaned {
    pub text: String,
    /// These are in the order of the steps, and no kind of note comes twice.
    pub notes: Vec<Note>,
}

/// One thing that was done to the text. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// A decoder has put U+FFFD in place of malformed bytes, as a browser does without a word.
    MalformedBytes {
        line: usize,
    },
    MarkdownFence,
    ShellPrompt,
    HttpHeaders,
    TerminalCodes,
    NoBreakSpaces,
    CurlyQuotes,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::MalformedBytes { line } => {
                return write!(
                    f,
                    "Line {line} has \u{FFFD} in place of bytes that were not UTF-8. \
                     Save the original as UTF-8 to keep its letters."
                );
            }
            Self::MarkdownFence => "The Markdown fence around the text was removed.",
            Self::ShellPrompt => "The shell prompt and command above the text were removed.",
            Self::HttpHeaders => "The HTTP headers above the text were removed.",
            Self::TerminalCodes => "Terminal colour codes or zero bytes were removed.",
            Self::NoBreakSpaces => "No-break spaces were replaced by plain ones.",
            Self::CurlyQuotes => "Curly quotes were replaced by straight ones.",
        };
        f.write_str(sentence)
    }
}

/// Why a text cannot be the file that the user meant to give.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PasteError {
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    /// The text is an HTTP response whose status is not 200.
    #[error(
        "line 1: This is the answer `{status_line}`, not the file. For a redirect, ask the \
         leading master, or give curl -L."
    )]
    HttpStatus { status_line: String },
}

/// Cleans a text. Line endings become `\n` and a byte order mark is dropped, without a note.
pub fn clean(text: &str) -> Result<Cleaned, PasteError> {
    encoding::refuse_unmarked_utf16(text)?;
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut cleaned = Cleaned {
        text: text.replace("\r\n", "\n").replace('\r', "\n"),
        notes: Vec::new(),
    };
    if let Some(line) = encoding::first_malformed_line(&cleaned.text) {
        cleaned.notes.push(Note::MalformedBytes { line });
    }
    cleaned.remove_fence();
    cleaned.remove_prompt();
    cleaned.remove_http_headers()?;
    cleaned.remove_terminal_codes();
    cleaned.undo_typography();
    Ok(cleaned)
}

pub(super) fn has_curly_quotes(text: &str) -> bool {
    text.contains(CURLY_DOUBLE_QUOTES) || text.contains(CURLY_SINGLE_QUOTES)
}

fn is_well_formed(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() || Node::parse(text).is_ok()
}

fn with_straight_quotes(text: &str) -> String {
    text.replace(CURLY_DOUBLE_QUOTES, "\"")
        .replace(CURLY_SINGLE_QUOTES, "'")
}

impl Cleaned {
    /// Replaces every curly quote and no-break space that [`clean`] has left.
    ///
    /// This is for a caller who knows that the format has no use for them, as in a shell command.
    pub fn force_plain_punctuation(&mut self) {
        self.replace_no_break_spaces();
        if has_curly_quotes(&self.text) {
            self.change(with_straight_quotes(&self.text), Note::CurlyQuotes);
        }
    }

    fn change(&mut self, text: String, note: Note) {
        self.text = text;
        self.notes.push(note);
    }

    /// Keeps the inside of a Markdown code block that spans the whole text.
    fn remove_fence(&mut self) {
        let Some(opened) = self.text.strip_prefix(FENCE) else {
            return;
        };
        let Some(block) = opened.trim_end().strip_suffix(FENCE) else {
            return;
        };
        if let Some((_language, inside)) = block.split_once('\n') {
            self.change(format!("\n{inside}"), Note::MarkdownFence);
        }
    }

    /// Removes the command that a copy from a terminal starts with, if JSON or HTTP follows it.
    fn remove_prompt(&mut self) {
        let Some((first_line, rest)) = self.text.split_once('\n') else {
            return;
        };
        let could_be_content =
            first_line.starts_with(['#', '{', '[']) || first_line.contains(" = ");
        let is_prompt = first_line.contains("$ ") && !could_be_content;
        let output = rest.trim_start();
        if is_prompt && (output.starts_with(['{', '[']) || output.starts_with("HTTP/")) {
            self.change(format!("\n{rest}"), Note::ShellPrompt);
        }
    }

    /// Removes the headers that `curl -i` prints. Each redirect adds a block of them.
    fn remove_http_headers(&mut self) -> Result<(), PasteError> {
        let mut body = self.text.trim_start();
        let mut last_status_line = None;
        while body.starts_with("HTTP/") {
            last_status_line = body.lines().next();
            body = match body.split_once("\n\n") {
                Some((_headers, rest)) => rest.trim_start(),
                None => "",
            };
        }
        let Some(status_line) = last_status_line else {
            return Ok(());
        };
        if !status_line.contains(" 200") {
            return Err(PasteError::HttpStatus {
                status_line: status_line.trim().into(),
            });
        }
        let headers = &self.text[..self.text.len() - body.len()];
        let blank_lines = "\n".repeat(headers.matches('\n').count());
        self.change(blank_lines + body, Note::HttpHeaders);
        Ok(())
    }

    /// Removes ANSI control sequences, such as `ESC[1;32m`, and zero bytes.
    fn remove_terminal_codes(&mut self) {
        if !self.text.contains([ESCAPE, '\0']) {
            return;
        }
        let codes = regex_lite::Regex::new(r"\x1B\[[0-9;]*[A-Za-z]|\x00").expect("it is valid");
        let plain = codes.replace_all(&self.text, "").into_owned();
        if plain.len() < self.text.len() {
            self.change(plain, Note::TerminalCodes);
        }
    }

    /// Undoes the no-break spaces and curly quotes of chat tools and web pages.
    ///
    /// In valid TOML or JSON they are part of a name or a title, and must stay. Even in text that
    /// does not parse, quotes are straightened only if that mends it: a curly quote inside a string
    /// would otherwise end the string, and hide the real error.
    fn undo_typography(&mut self) {
        let has_curly_quotes = has_curly_quotes(&self.text);
        if !has_curly_quotes && !self.text.contains(NO_BREAK_SPACE) {
            return;
        }
        if is_well_formed(&self.text) {
            return;
        }
        self.replace_no_break_spaces();
        if has_curly_quotes {
            let straight = with_straight_quotes(&self.text);
            if is_well_formed(&straight) {
                self.change(straight, Note::CurlyQuotes);
            }
        }
    }

    fn replace_no_break_spaces(&mut self) {
        if self.text.contains(NO_BREAK_SPACE) {
            self.change(self.text.replace(NO_BREAK_SPACE, " "), Note::NoBreakSpaces);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{EncodingError, Note, PasteError, clean};

    #[track_caller]
    fn assert_cleaned(messy: &str, text: &str, notes: &[Note]) {
        let cleaned = clean(messy).unwrap();
        assert_eq!(cleaned.text, text);
        assert_eq!(cleaned.notes, notes);
    }

    #[test]
    fn line_endings_and_a_byte_order_mark_need_no_note() {
        assert_cleaned("\u{FEFF}a = 1\r\nb = 2\r", "a = 1\nb = 2\n", &[]);
    }

    #[test]
    fn each_wrapper_is_noted_and_the_content_keeps_its_line() {
        assert_cleaned("```json\n{}\n```\n", "\n{}\n", &[Note::MarkdownFence]);
        assert_cleaned(
            "$ curl -i master/state\nHTTP/1.1 200 OK\nDate: today\n\n{}\n",
            "\n\n\n\n{}\n",
            &[Note::ShellPrompt, Note::HttpHeaders],
        );
    }

    #[test]
    fn colour_codes_are_removed() {
        assert_cleaned("\u{1B}[1;32ma\u{1B}[0m\0", "a", &[Note::TerminalCodes]);
    }

    #[test]
    fn typography_is_undone_where_it_breaks_the_syntax() {
        assert_cleaned(
            "title\u{A0}= “a”",
            "title = \"a\"",
            &[Note::NoBreakSpaces, Note::CurlyQuotes],
        );
    }

    #[test]
    fn typography_inside_a_string_stays() {
        for text in ["title = \"“a”\u{A0}b\"", "title = \"“a”\"\nbroken"] {
            assert_cleaned(text, text, &[]);
        }
    }

    #[test]
    fn a_replacement_character_is_noted_with_its_line() {
        let text = "a = 1\nb = \"Caf\u{FFFD}\"\n";
        assert_cleaned(text, text, &[Note::MalformedBytes { line: 2 }]);
    }

    #[test]
    fn what_cannot_be_the_file_is_refused() {
        assert_eq!(
            clean("HTTP/1.1 401 Unauthorized\r\n\r\n"),
            Err(PasteError::HttpStatus {
                status_line: "HTTP/1.1 401 Unauthorized".into()
            })
        );
        assert_eq!(clean("{\0}\0"), Err(EncodingError::UnmarkedUtf16.into()));
    }
}
