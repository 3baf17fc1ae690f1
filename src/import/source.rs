//! Gets files ready for their readers: cleaned, recognised, and in order.

use std::cmp::Ordering;

use super::File;
use super::error::{FileError, ImportError};
use super::recognise::FileKind;
use crate::scenario::paste::{self, Note};

/// A file whose text is clean and whose kind is known.
pub struct Source {
    pub name: String,
    pub text: String,
    pub kind: FileKind,
    /// What the cleaning has changed.
    pub notes: Vec<Note>,
}

/// Sorts the files by kind, and joins the logs into one. A scenario comes with no other cluster.
pub fn prepare(files: &[File]) -> Result<Vec<Source>, ImportError> {
    let mut separate = Vec::new();
    for file in files {
        separate.push(Source::new(file).map_err(|error| error.in_file(&file.name))?);
    }
    // What is said of the cluster is taken in one order, however the files were given. Work keeps
    // the user's order, since a later app replaces an earlier one.
    separate.sort_by(|left, right| {
        let is_of_cluster = left.kind < FileKind::Marathon;
        let by_text = || {
            if is_of_cluster {
                left.text.cmp(&right.text)
            } else {
                Ordering::Equal
            }
        };
        left.kind.cmp(&right.kind).then_with(by_text)
    });

    let mut sources: Vec<Source> = Vec::new();
    for source in separate {
        match sources.last_mut() {
            // A master's log is rotated into many files.
            Some(log) if log.kind == FileKind::Log && source.kind == FileKind::Log => {
                log.append(source);
            }
            Some(first) if first.kind == FileKind::Scenario && source.kind.is_cluster() => {
                return Err(ImportError::TwoClusters {
                    first: first.name.clone(),
                    second: source.name,
                });
            }
            _ => sources.push(source),
        }
    }
    Ok(sources)
}

impl Source {
    fn new(file: &File) -> Result<Self, FileError> {
        let mut cleaned = paste::clean(file.text())?;
        let kind = FileKind::recognise(&cleaned.text)?;
        if matches!(kind, FileKind::SparkConf | FileKind::SparkCommand) {
            cleaned.force_plain_punctuation();
        }
        Ok(Self {
            name: file.name.clone(),
            text: cleaned.text,
            kind,
            notes: cleaned.notes,
        })
    }

    fn append(&mut self, other: Self) {
        self.name = format!("{} + {}", self.name, other.name);
        self.text = format!("{}\n{}", self.text.trim_end(), other.text);
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }
}
