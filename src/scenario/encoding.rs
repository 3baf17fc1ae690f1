//! Turns a file's bytes into text.
//!
//! A file is UTF-8 unless a byte order mark says that it is UTF-16. Nothing is guessed. The command
//! line decodes with `encoding_rs`, and the page with the browser's `FileReader`, which follows the
//! same WHATWG Encoding standard. Everything after that, starting with [`paste`](super::paste),
//! works on text.

/// Why a file cannot be read as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EncodingError {
    #[error("line {line}: This is not UTF-8 or UTF-16 text. Save the file as UTF-8.")]
    MalformedUtf8 { line: usize },
    #[error("This UTF-16 text is damaged or cut short.")]
    MalformedUtf16,
    #[error(
        "line 1: This has zero bytes between its letters, as UTF-16 without a byte order mark \
         does. Save the file as UTF-8."
    )]
    UnmarkedUtf16,
}

/// Decodes a whole file, and drops its byte order mark.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode(bytes: &[u8]) -> Result<String, EncodingError> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    refuse_unmarked_utf16(&text)?;
    if !is_malformed {
        return Ok(text.into_owned());
    }
    if encoding != encoding_rs::UTF_8 {
        return Err(EncodingError::MalformedUtf16);
    }
    let line = first_malformed_line(&text).expect("malformed bytes leave a replacement character");
    Err(EncodingError::MalformedUtf8 { line })
}

/// The number of the first line that holds U+FFFD, which decoders put in place of malformed bytes.
pub(super) fn first_malformed_line(text: &str) -> Option<usize> {
    let offset = text.find(char::REPLACEMENT_CHARACTER)?;
    Some(1 + text[..offset].matches('\n').count())
}

/// Fails on UTF-16 that has been decoded as UTF-8 for lack of a byte order mark.
///
/// A decoder does not object to such a file, since a zero byte is valid UTF-8. Every format that
/// Offerlab reads starts with an ASCII character, and one of its two bytes in UTF-16 is zero.
pub(super) fn refuse_unmarked_utf16(text: &str) -> Result<(), EncodingError> {
    match text.as_bytes() {
        [0, 1..=u8::MAX, ..] | [1..=u8::MAX, 0, ..] => Err(EncodingError::UnmarkedUtf16),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::{EncodingError, decode};

    const TEXT: &str = "title = \"Café\"\n";

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn a_byte_order_mark_chooses_the_encoding_and_is_dropped() {
        let marked = format!("\u{FEFF}{TEXT}");
        for bytes in [
            TEXT.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), TEXT);
        }
    }

    #[test]
    fn utf16_without_a_mark_is_refused() {
        for text in [TEXT, "seed = 1\n"] {
            for bytes in [utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
                assert_eq!(decode(&bytes), Err(EncodingError::UnmarkedUtf16));
            }
        }
    }

    #[test]
    fn malformed_bytes_are_refused() {
        let latin_1 = b"seed = 1\n\ntitle = \"Caf\xE9\"\n";
        assert_eq!(
            decode(latin_1),
            Err(EncodingError::MalformedUtf8 { line: 3 })
        );

        let mut cut_short = utf16("\u{FEFF}seed = 1", u16::to_le_bytes);
        cut_short.pop();
        assert_eq!(decode(&cut_short), Err(EncodingError::MalformedUtf16));
    }
}
