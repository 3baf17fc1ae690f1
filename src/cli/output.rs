//! Standard output, for a reader that may go away, and notes on standard error.
//!
//! A scenario may have been written by anyone, so nothing reaches a terminal with its control
//! characters intact.

use std::borrow::Cow;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::process;

use super::Status;

/// What to do when nobody reads the output any more, as under `| head`.
#[derive(Clone, Copy, PartialEq)]
pub enum ClosedPipe {
    /// End the program quietly.
    Exit,
    /// Carry on, because the exit status is a verdict that must still be reached.
    Continue,
}

/// Buffered standard output.
pub struct Output {
    writer: BufWriter<StdoutLock<'static>>,
    closed_pipe: ClosedPipe,
}

impl Output {
    pub fn new(closed_pipe: ClosedPipe) -> Self {
        Self {
            writer: BufWriter::new(io::stdout().lock()),
            closed_pipe,
        }
    }

    pub fn line(&mut self, text: &str) {
        if let Err(error) = writeln!(self.writer, "{}", printable(text)) {
            self.handle_error(&error);
        }
    }

    /// Call this before a note on standard error, so that the two appear in order.
    pub fn flush(&mut self) {
        if let Err(error) = self.writer.flush() {
            self.handle_error(&error);
        }
    }

    fn handle_error(&self, error: &io::Error) {
        if error.kind() != ErrorKind::BrokenPipe {
            eprintln!("error: Standard output cannot be written: {error}.");
            process::exit(Status::BadInput as i32);
        }
        if self.closed_pipe == ClosedPipe::Exit {
            process::exit(Status::Success as i32);
        }
    }
}

/// Prints a note on standard error. It takes what `format!` does.
macro_rules! note {
    ($($arguments:tt)*) => {
        $crate::cli::output::print_to_stderr(&format!("note: {}", format_args!($($arguments)*)))
    };
}
pub(super) use note;

pub fn print_to_stderr(text: &str) {
    eprintln!("{}", printable(text));
}

/// Writes control characters as JSON and TOML escape them, so that both stay valid.
fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let ends_line = letter == '\r' && letters.peek() == Some(&'\n');
        if is_unsafe(letter) && !ends_line {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped.into()
}
