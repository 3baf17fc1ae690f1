//! Standard output, for a reader that may go away.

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
        if let Err(error) = writeln!(self.writer, "{text}") {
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
