//! Each parser, fed any bytes. None may panic or hang.

use crate::analysis::experiment::trial::{Trial, Variant};
use crate::import::{File, Options};
use crate::scenario::link::Link;
use crate::scenario::{Document, decode_text};

pub fn scenario(bytes: &[u8]) {
    if let Some(document) = decode_text(bytes)
        .ok()
        .and_then(|text| Document::parse(&text).ok())
    {
        let _ = Trial::run(
            &document,
            &Variant {
                assignments: vec!["max_events=300".into()],
                ..Variant::default()
            },
        );
    }
}

pub fn link(bytes: &[u8]) {
    if let Ok(link) = Link::parse(&String::from_utf8_lossy(bytes)) {
        assert_eq!(
            Link::parse(&link.fragment()).map(|again| again.text),
            Ok(link.text)
        );
    }
}

pub fn import(bytes: &[u8]) {
    let _ = crate::import::import(
        &[File {
            name: "file".into(),
            bytes: bytes.into(),
        }],
        &Options {
            anonymize: bytes.len().is_multiple_of(2),
            ..Options::default()
        },
    );
}
