//! The `offerlab` command, run as a user runs it.

mod advice;
mod docs;
mod findings;
mod generated;
mod grading;
mod incidents;
mod input;
mod layers;
mod limits;
mod marathon;
mod output;
mod questions;
mod real_master;
mod released;
mod replay;
mod reports;
mod review;
mod scenarios;
mod scores;
mod scripts;
mod textbook;
mod workloads;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What one run of the command left behind.
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}\n{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The error text of a command that must have refused its input.
    #[track_caller]
    fn refused(self) -> String {
        assert_eq!(self.status, 2, "{}", self.err);
        assert_eq!(self.out, "");
        self.err
    }
}

/// Runs a command line, which is split into arguments as a shell would split it.
fn command(line: &str) -> Ran {
    command_with_input(line, "")
}

fn command_with_input(line: &str, input: impl AsRef<[u8]>) -> Ran {
    let words = shlex::split(line).unwrap();
    let arguments: Vec<&str> = words.iter().map(String::as_str).collect();
    piped(&arguments, input)
}

fn offerlab(arguments: &[&str]) -> Ran {
    piped(arguments, b"")
}

fn piped(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = Command::new(env!("CARGO_BIN_EXE_offerlab"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_ref())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
fn assert_contains(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is not in:\n{text}");
}

/// The kinds of the findings in the JSON of a run, in their order.
fn finding_kinds(run: &serde_json::Value) -> Vec<&str> {
    let findings = run["findings"].as_array().unwrap();
    findings
        .iter()
        .map(|finding| finding["kind"].as_str().unwrap())
        .collect()
}

/// Everything in a folder, in order of name. The folder must not be empty.
fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}
