//! The fuzzer's entry points. Each feeds any bytes to one parser, and none may panic or hang.
//!
//! An error is as good an outcome as a success, so results are dropped.

use crate::analysis::experiment::trial::{Trial, Variant};
use crate::import::{self, File, Options};
use crate::scenario::link::Link;
use crate::scenario::{Document, encoding, paste};

/// Reads a scenario as the command line would, and runs its first events if it is valid.
pub fn scenario(bytes: &[u8]) {
    let Ok(text) = encoding::decode(bytes) else {
        return;
    };
    let Ok(cleaned) = paste::clean(&text) else {
        return;
    };
    let Ok(document) = Document::parse(&cleaned.text) else {
        return;
    };
    let short_run = Variant {
        assignments: vec!["max_events=300".into()],
        ..Variant::default()
    };
    drop(Trial::run(&document, &short_run));
}

/// Reads a link, and checks that sharing it again gives the same scenario.
pub fn link(bytes: &[u8]) {
    let Ok(link) = Link::parse(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    let shared_again = Link::parse(&link.fragment()).expect("a link that was just made is valid");
    assert_eq!(shared_again.text, link.text);
}

/// Imports one file. Every other length of input has its names replaced.
pub fn import(bytes: &[u8]) {
    let Ok(text) = encoding::decode(bytes) else {
        return;
    };
    let options = Options {
        anonymize: bytes.len().is_multiple_of(2),
        ..Options::default()
    };
    drop(import::import(&[File::new("file", text)], &options));
}
