use std::io::{BufWriter, ErrorKind, StdoutLock, Write, stdout};

/// Buffered standard output. The program ends quietly when its reader does, as under `| head`.
pub struct Output {
    writer: BufWriter<StdoutLock<'static>>,
    /// A command whose exit status is a verdict must still reach it.
    is_gate: bool,
}

impl Output {
    pub fn new(is_gate: bool) -> Self {
        Self {
            writer: BufWriter::new(stdout().lock()),
            is_gate,
        }
    }

    pub fn line(&mut self, text: &str) {
        let result = writeln!(self.writer, "{text}");
        self.exit_on_error(result);
    }

    pub fn flush(&mut self) {
        let result = self.writer.flush();
        self.exit_on_error(result);
    }

    fn exit_on_error(&self, result: std::io::Result<()>) {
        match result {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                eprintln!("error: Standard output cannot be written: {error}.");
                std::process::exit(2);
            }
            Err(_) if !self.is_gate => std::process::exit(0),
            _ => {}
        }
    }
}
