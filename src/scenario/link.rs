//! Share links: `#v1.<compressed file>&key=value…&end`, or `#gallery=NAME&key=value…`.

use super::{Path, Plot, gallery};
use crate::units::Time;
use crate::units::text::join;
use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::tree::MAX_FILE_BYTES;

const PLAIN: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub text: String,
    pub view: View,
}

/// What is on screen. Readers skip keys they do not know.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub what_if: Option<String>,
    pub time: Option<Time>,
    /// How many of the events at exactly `time` have happened, if not all.
    pub events_in: Option<u64>,
    pub selection: Option<Path>,
    pub plots: Option<Vec<Plot>>,
    pub zoom: Option<(Time, Time)>,
    /// From 1.
    pub story_step: Option<usize>,
    pub group_by: Option<String>,
    /// The variant shown beside `what_if`, where nothing inside means the baseline.
    pub compare: Option<Option<String>>,
    pub mode: Mode,
    /// The name of the sweep that is open.
    pub sweep: Option<String>,
    /// Of the sender's run.
    pub digest: Option<String>,
}

crate::model::choices! {
    Mode { Full = "full", Present = "present", Embed = "embed", }
}

const BASELINE: &str = "@baseline";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "This link is cut off, so the scenario in it is incomplete. Ask for the whole link, or for the file."
    )]
    CutOff,
    #[error(
        "This link is garbled, so the scenario in it cannot be read. Ask for it again, or for the file."
    )]
    Garbled,
    /// The scenario is whole, and comes with the error.
    #[error(
        "This link is cut off or garbled at its end. The scenario is whole, but the moment and the what-if may not be the sender's."
    )]
    ViewDamaged(Box<Link>),
    #[error("This link is from a newer Offerlab than this one.")]
    Newer,
    #[error("The scenario in this link is over the limit of 16 MB.")]
    TooLarge,
    #[error("{0}")]
    NotInGallery(gallery::NotInGallery),
}

impl Link {
    /// The full form, without the `#`.
    pub fn fragment(&self) -> String {
        format!(
            "v1.{}{}&end",
            BASE64.encode(compress_to_vec_zlib(self.text.as_bytes(), 9)),
            self.view.pairs()
        )
    }

    /// On the page at `base`.
    pub fn address(&self, base: &str) -> String {
        format!(
            "{}#{}",
            base.split('#').next().unwrap_or_default(),
            self.fragment()
        )
    }

    /// The short form if the text is a gallery entry's. That means today's entry, so it has no digest.
    pub fn short_fragment(&self) -> String {
        let pairs = || {
            View {
                digest: None,
                ..self.view.clone()
            }
            .pairs()
        };
        gallery::name_of(&self.text).map_or_else(
            || self.fragment(),
            |name| format!("gallery={name}{}", pairs()),
        )
    }

    pub fn is_link(text: &str) -> bool {
        let fragment = fragment_of(text);
        fragment.starts_with("gallery=") || format_number(&fragment).is_some()
    }

    /// Takes a whole address or just its fragment, as chat tools and mail leave them.
    pub fn parse(address: &str) -> Result<Self, LinkError> {
        let fragment = fragment_of(address);
        let (head, pairs) = fragment.split_once('&').unwrap_or((&fragment, ""));
        let (text, is_whole) = match (head.strip_prefix("gallery="), format_number(head)) {
            (Some(name), _) => (
                gallery::find(name).map_err(LinkError::NotInGallery)?.into(),
                true,
            ),
            (_, Some(1)) => (
                inflate(&head[3..], fragment.contains('&'))?,
                pairs.rsplit('&').next() == Some("end"),
            ),
            (_, Some(2..)) => return Err(LinkError::Newer),
            _ if "v1.".starts_with(head) => return Err(LinkError::CutOff),
            _ => return Err(LinkError::Garbled),
        };
        let mut pairs: Vec<_> = pairs.split('&').collect();
        if !is_whole {
            pairs.pop();
        }
        let mut view = View::default();
        let unreadable = pairs
            .iter()
            .filter_map(|pair| pair.split_once('='))
            .filter(|(key, value)| view.read(key, value).is_none())
            .count();
        let link = Self { text, view };
        if is_whole && unreadable == 0 {
            Ok(link)
        } else {
            Err(LinkError::ViewDamaged(Box::new(link)))
        }
    }
}

fn fragment_of(address: &str) -> String {
    let mut address = address.to_owned();
    for _ in 0..2 {
        address = percent_decode_str(&address).decode_utf8_lossy().into();
    }
    let fragment = address
        .rsplit('#')
        .next()
        .unwrap_or_default()
        .replace("&amp;", "&")
        .replace(char::is_whitespace, "");
    fragment
        .trim_end_matches(|c: char| !c.is_ascii_alphanumeric())
        .into()
}

fn format_number(fragment: &str) -> Option<u32> {
    fragment.strip_prefix('v')?.split_once('.')?.0.parse().ok()
}

/// If the view follows, the file was not cut off, whatever else happened to it.
fn inflate(encoded: &str, view_follows: bool) -> Result<String, LinkError> {
    let whole_bytes = if encoded.len() % 4 == 1 {
        encoded.get(..encoded.len() - 1)
    } else {
        Some(encoded)
    };
    let compressed = whole_bytes
        .and_then(|text| BASE64.decode(text).ok())
        .ok_or(LinkError::Garbled)?;
    let bytes = decompress_to_vec_zlib_with_limit(&compressed, MAX_FILE_BYTES).map_err(
        |error| match error.status {
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            TINFLStatus::FailedCannotMakeProgress if !view_follows => LinkError::CutOff,
            _ => LinkError::Garbled,
        },
    )?;
    String::from_utf8(bytes).map_err(|_| LinkError::Garbled)
}

impl View {
    fn pairs(&self) -> String {
        let seconds = |time: Time| crate::units::text::decimal(time.secs_f64(), 9);
        let pairs = [
            ("what-if", self.what_if.clone()),
            ("t", self.time.map(seconds)),
            ("n", self.events_in.map(|count| count.to_string())),
            ("select", self.selection.as_ref().map(Path::to_string)),
            (
                "plots",
                self.plots
                    .as_ref()
                    .map(|plots| join(plots.iter().map(|plot| plot.name()), ".")),
            ),
            (
                "zoom",
                self.zoom
                    .map(|(from, to)| format!("{}-{}", seconds(from), seconds(to))),
            ),
            ("step", self.story_step.map(|step| step.to_string())),
            ("group", self.group_by.clone()),
            (
                "compare",
                self.compare
                    .as_ref()
                    .map(|name| name.as_deref().unwrap_or(BASELINE).into()),
            ),
            (
                "mode",
                (self.mode != Mode::Full).then(|| self.mode.name().into()),
            ),
            ("sweep", self.sweep.clone()),
            ("digest", self.digest.clone()),
        ];
        // `~` stands for `%`, so that encoding or decoding the whole link cannot change a value.
        let escape = |value: &str| {
            utf8_percent_encode(value, PLAIN)
                .to_string()
                .replace('%', "~")
        };
        pairs
            .iter()
            .filter_map(|(key, value)| Some(format!("&{key}={}", escape(value.as_ref()?))))
            .collect()
    }

    fn read(&mut self, key: &str, escaped: &str) -> Option<()> {
        let value = percent_decode_str(&escaped.replace('~', "%"))
            .decode_utf8()
            .ok()?
            .into_owned();
        let time = |text: &str| {
            text.parse()
                .ok()
                .map(|since_start| Time::ZERO + since_start)
        };
        match key {
            "what-if" => self.what_if = Some(value),
            "t" => self.time = Some(time(&value)?),
            "n" => self.events_in = Some(value.parse().ok()?),
            "select" => self.selection = Some(value.parse().ok()?),
            "plots" => {
                self.plots = Some(
                    value
                        .split('.')
                        .filter_map(|name| Plot::parse(name).ok())
                        .collect(),
                )
            }
            "zoom" => {
                self.zoom = Some(
                    value
                        .split_once('-')
                        .and_then(|(from, to)| time(from).zip(time(to)))
                        .filter(|(from, to)| from < to)?,
                )
            }
            "step" => self.story_step = Some(value.parse().ok()?),
            "group" => self.group_by = Some(value),
            "compare" => self.compare = Some(Some(value).filter(|name| name != BASELINE)),
            "mode" => self.mode = Mode::named(&value).unwrap_or_default(),
            "sweep" => self.sweep = Some(value),
            "digest" => self.digest = Some(value),
            _ => {}
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link() -> Link {
        let view = View {
            what_if: Some("50% & more #2".into()),
            time: Some(Time::from_nanos(84_023_000_001)),
            events_in: Some(2),
            selection: Some(Path::new(&["frameworks", "café.au lait"])),
            plots: Some(vec![Plot::Shares, Plot::Offers]),
            zoom: Some((Time::ZERO, Time::from_secs_f64(90.5))),
            story_step: Some(3),
            group_by: Some("rack".into()),
            compare: Some(None),
            mode: Mode::Embed,
            sweep: Some("size".into()),
            digest: Some("00ff00ff00ff00ff".into()),
        };
        Link {
            text: "# keeps this comment\ntitle = \"Ünïcode\"\n".into(),
            view,
        }
    }

    #[test]
    fn a_link_survives_what_chat_tools_do_to_it() {
        let address = format!("https://example.org/lab/#{}", link().fragment());
        let encoded = utf8_percent_encode(&address, NON_ALPHANUMERIC).to_string();
        let wrapped = format!("{}\n  {}", &address[..50], &address[50..]);
        for variant in [
            address.clone(),
            format!("({address})."),
            format!("<{address}>,"),
            encoded,
            wrapped,
            address.replace('&', "&amp;"),
        ] {
            assert_eq!(Link::parse(&variant), Ok(link()), "{variant}");
        }
    }

    #[test]
    fn a_released_link_keeps_its_text_and_every_key_of_its_view() {
        let links: serde_json::Value =
            serde_json::from_str(include_str!("../../tests/released/links.json")).unwrap();
        let released = &links["every-view-key"];
        let link = Link::parse(released["address"].as_str().unwrap()).unwrap();
        let at = |millis| Time::ZERO + crate::units::Duration::from_millis(millis);
        let view = View {
            what_if: Some("larger".into()),
            time: Some(at(41_500)),
            events_in: Some(0),
            selection: Some(Path::new(&["agents", "node-2"])),
            plots: Some(vec![
                Plot::Offers,
                Plot::Executors,
                Plot::Measure(crate::scenario::Measure::CpusUsed),
            ]),
            zoom: Some((at(10_000), at(90_000))),
            story_step: Some(1),
            group_by: Some("rack".into()),
            compare: Some(None),
            mode: Mode::Present,
            sweep: Some("size".into()),
            digest: released["digest"].as_str().map(String::from),
        };
        assert_eq!(link.view, view);
        assert_eq!(
            link.text,
            include_str!("../../tests/released/format-1.toml")
        );
    }

    #[test]
    fn every_cut_is_noticed() {
        let fragment = link().fragment();
        let file_ends = fragment.find('&').unwrap();
        for length in 1..fragment.len() {
            match Link::parse(&fragment[..length]) {
                Err(LinkError::ViewDamaged(rest)) => {
                    assert!(length >= file_ends && rest.text == link().text)
                }
                Err(LinkError::CutOff) => assert!(length <= file_ends + 1),
                other => panic!("cut at {length}: {other:?}"),
            }
        }
    }

    #[test]
    fn a_changed_character_is_noticed() {
        let fragment = link().fragment();
        let garbled = format!(
            "{}{}{}",
            &fragment[..20],
            if &fragment[20..21] == "A" { "B" } else { "A" },
            &fragment[21..]
        );
        assert_eq!(Link::parse(&garbled), Err(LinkError::Garbled));
        assert_eq!(Link::parse("#v2.abc"), Err(LinkError::Newer));
    }

    #[test]
    fn a_small_link_cannot_unpack_to_a_huge_file() {
        let bomb = Link {
            text: " ".repeat(MAX_FILE_BYTES + 1),
            view: View::default(),
        };
        assert_eq!(Link::parse(&bomb.fragment()), Err(LinkError::TooLarge));
    }
}
