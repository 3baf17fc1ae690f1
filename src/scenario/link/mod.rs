//! Share links, which carry a whole scenario and a view of it in the fragment of an address.
//!
//! Read [`Link`] first, and then [`View`]. A fragment has one of two forms:
//!
//! ```text
//! #v1.<the file, in zlib and then URL-safe Base64>&key=value…&end
//! #gallery=NAME&key=value…
//! ```
//!
//! These always hold:
//!
//! - A released link opens in every later release. `tests/released` keeps some, so a key can be
//!   added, but never renamed or given a new meaning.
//! - Damage never gives another scenario. zlib's checksum guards the file, and the closing `&end`
//!   shows that the view was not cut off.
//! - A link survives what mail and chat tools do to it: wrapping, escaping, and punctuation at its
//!   end.

#[cfg(test)]
mod tests;
mod view;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;

use super::gallery::{self, NotInGallery};
use super::tree::MAX_FILE_BYTES;
pub use view::{Mode, Side, View};

const FILE_PREFIX: &str = "v1.";
const GALLERY_PREFIX: &str = "gallery=";
/// The last item of a fragment that holds a file.
const END_MARK: &str = "end";

const BEST_COMPRESSION: u8 = 9;
const FASTEST_COMPRESSION: u8 = 1;
/// A longer file makes a link that is too long to send, however well it is packed.
const MAX_BYTES_PACKED_TIGHTLY: usize = 300_000;

/// It reads a text that has been cut anywhere, so that zlib can tell a cut from other damage.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// A scenario and what its sender had on screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The scenario's file, comments included. It has not been checked.
    pub text: String,
    pub view: View,
}

/// Packs files for links. It remembers the last, since a view changes far more often than its file.
#[derive(Default)]
pub struct Packer {
    text: String,
    packed: String,
}

impl Packer {
    fn pack(&mut self, text: &str) -> &str {
        if self.packed.is_empty() || self.text != text {
            let level = if text.len() > MAX_BYTES_PACKED_TIGHTLY {
                FASTEST_COMPRESSION
            } else {
                BEST_COMPRESSION
            };
            self.packed = BASE64.encode(compress_to_vec_zlib(text.as_bytes(), level));
            self.text = text.into();
        }
        &self.packed
    }
}

/// Why a link cannot be opened as it was sent.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "This link is cut off, so the scenario in it is incomplete. Ask for the whole link, or for \
         the file."
    )]
    CutOff,
    #[error(
        "This link is garbled, so the scenario in it cannot be read. Ask for it again, or for the \
         file."
    )]
    Garbled,
    /// The scenario is whole. It comes with the error, with as much of the view as could be read.
    #[error(
        "This link is cut off or garbled at its end. The scenario is whole, but the moment and the \
         what-if may not be the sender's."
    )]
    ViewDamaged(Box<Link>),
    #[error("This link is from a newer Offerlab than this one.")]
    Newer,
    #[error("The scenario in this link is over the limit of 16 MB.")]
    TooLarge,
    #[error(transparent)]
    NotInGallery(#[from] NotInGallery),
}

impl Link {
    /// The form that holds the file, without the `#`.
    pub fn fragment(&self) -> String {
        self.fragment_from(&mut Packer::default())
    }

    fn fragment_from(&self, packer: &mut Packer) -> String {
        let file = packer.pack(&self.text);
        format!("{FILE_PREFIX}{file}{}&{END_MARK}", self.view.to_pairs())
    }

    /// The whole address, on the page at `base`.
    pub fn address(&self, base: &str) -> String {
        let page = base.split('#').next().unwrap_or_default();
        format!("{page}#{}", self.fragment())
    }

    /// The form that names a gallery entry if the text is one, and otherwise [`Self::fragment`].
    pub fn short_fragment(&self, packer: &mut Packer) -> String {
        let Some(name) = gallery::name_of(&self.text) else {
            return self.fragment_from(packer);
        };
        // The name stands for the entry as the reader's release has it, which may run differently.
        let view = View {
            digest: None,
            ..self.view.clone()
        };
        format!("{GALLERY_PREFIX}{name}{}", view.to_pairs())
    }

    /// Whether the text starts like a link of any release, whole or not.
    pub fn is_link(text: &str) -> bool {
        let fragment = extract_fragment(text);
        fragment.starts_with(GALLERY_PREFIX) || format_number(&fragment).is_some()
    }

    /// Reads a whole address or just its fragment, as chat tools and mail leave them.
    pub fn parse(address: &str) -> Result<Self, LinkError> {
        let fragment = extract_fragment(address);
        let mut items = fragment.split('&');
        let head = items.next().unwrap_or_default();
        let mut pairs: Vec<&str> = items.collect();

        let mut is_view_whole = true;
        let text = if let Some(name) = head.strip_prefix(GALLERY_PREFIX) {
            gallery::find(name)?.to_owned()
        } else {
            // The last item is the end mark, or else a pair that may have been cut short.
            let last_item = pairs.pop();
            is_view_whole = last_item == Some(END_MARK);
            match unpack_file(head) {
                // If anything follows the file, it was not cut off, whatever else happened to it.
                Err(LinkError::CutOff) if last_item.is_some() && format_number(head).is_some() => {
                    return Err(LinkError::Garbled);
                }
                result => result?,
            }
        };

        let mut view = View::default();
        for pair in pairs {
            if view.read_pair(pair).is_none() {
                is_view_whole = false;
            }
        }
        let link = Self { text, view };
        if is_view_whole {
            Ok(link)
        } else {
            Err(LinkError::ViewDamaged(Box::new(link)))
        }
    }
}

/// Takes what follows the last `#`, and undoes what mail and chat tools have done to it.
fn extract_fragment(address: &str) -> String {
    // A link that has passed through two tools may have been percent-encoded by both. Decoding
    // cannot harm one that has not, since a link holds no `%` of its own.
    let decoded_once = percent_decode_str(address).decode_utf8_lossy();
    let decoded = percent_decode_str(&decoded_once).decode_utf8_lossy();
    let fragment = decoded.rsplit('#').next().unwrap_or_default();
    let unwrapped = fragment
        .replace("&amp;", "&")
        .replace(char::is_whitespace, "");
    unwrapped
        .trim_end_matches(|character: char| !character.is_ascii_alphanumeric())
        .into()
}

/// The `1` of `v1.…`.
fn format_number(fragment: &str) -> Option<u32> {
    let (number, _) = fragment.strip_prefix('v')?.split_once('.')?;
    number.parse().ok()
}

/// Reads the file out of a fragment's first item.
fn unpack_file(head: &str) -> Result<String, LinkError> {
    match format_number(head) {
        Some(1) => inflate(&head[FILE_PREFIX.len()..]),
        Some(2..) => Err(LinkError::Newer),
        None if FILE_PREFIX.starts_with(head) => Err(LinkError::CutOff),
        Some(0) | None => Err(LinkError::Garbled),
    }
}

fn inflate(encoded: &str) -> Result<String, LinkError> {
    // Four characters hold three bytes. A single one left over, after a cut, holds no whole byte.
    let mut usable_length = encoded.len();
    if usable_length % 4 == 1 {
        usable_length -= 1;
    }
    let compressed = BASE64
        .decode(&encoded.as_bytes()[..usable_length])
        .map_err(|_| LinkError::Garbled)?;
    match decompress_to_vec_zlib_with_limit(&compressed, MAX_FILE_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| LinkError::Garbled),
        Err(error) => Err(match error.status {
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            TINFLStatus::FailedCannotMakeProgress => LinkError::CutOff,
            _ => LinkError::Garbled,
        }),
    }
}
