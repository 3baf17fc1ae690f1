//! Links survive ordinary handling, and any real damage to one is noticed.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Link, LinkError, MAX_FILE_BYTES, Mode, Side, View};
use crate::scenario::{Measure, Path, Plot};
use crate::units::{Duration, Time};

/// A link that sets every key of the view, some of them to values that need escaping.
fn link() -> Link {
    let view = View {
        what_if: Some("50% & more #2".into()),
        time: Some(Time::from_nanos(84_023_000_001)),
        events_at_time: Some(2),
        selection: Some(Path::new(&["frameworks", "café.au lait"])),
        plots: Some(vec![Plot::Shares, Plot::Offers]),
        zoom: Some((Time::ZERO, Time::from_secs_f64(90.5))),
        story_step: Some(3),
        group_by: Some("rack".into()),
        compare: Some(Side::Baseline),
        mode: Mode::Embed,
        sweep: Some("size".into()),
        review: false,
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
    let encoded_twice = utf8_percent_encode(&encoded, NON_ALPHANUMERIC).to_string();
    let wrapped = format!("{}\n  {}", &address[..50], &address[50..]);
    for variant in [
        address.clone(),
        format!("({address})."),
        format!("<{address}>,"),
        encoded,
        encoded_twice,
        wrapped,
        address.replace('&', "&amp;"),
    ] {
        assert_eq!(Link::parse(&variant), Ok(link()), "{variant}");
    }
}

#[test]
fn a_released_link_keeps_its_text_and_every_key_of_its_view() {
    let links: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/released/links.json")).unwrap();
    let released = &links["every-view-key"];
    let link = Link::parse(released["address"].as_str().unwrap()).unwrap();

    let at = |millis| Time::ZERO + Duration::from_millis(millis);
    let view = View {
        what_if: Some("larger".into()),
        time: Some(at(41_500)),
        events_at_time: Some(0),
        selection: Some(Path::new(&["agents", "node-2"])),
        plots: Some(vec![
            Plot::Offers,
            Plot::Executors,
            Plot::Measure(Measure::CpusUsed),
        ]),
        zoom: Some((at(10_000), at(90_000))),
        story_step: Some(1),
        group_by: Some("rack".into()),
        compare: Some(Side::Baseline),
        mode: Mode::Present,
        sweep: Some("size".into()),
        review: false,
        digest: released["digest"].as_str().map(String::from),
    };
    assert_eq!(link.view, view);
    assert_eq!(
        link.text,
        include_str!("../../../tests/released/format-1.toml")
    );
}

#[test]
fn every_cut_is_noticed() {
    let fragment = link().fragment();
    let end_of_file = fragment.find('&').unwrap();
    for length in 1..fragment.len() {
        match Link::parse(&fragment[..length]) {
            Err(LinkError::ViewDamaged(rest)) => {
                assert!(length >= end_of_file);
                assert_eq!(rest.text, link().text);
            }
            Err(LinkError::CutOff) => assert!(length <= end_of_file + 1),
            other => panic!("cut at {length}: {other:?}"),
        }
    }
}

#[test]
fn a_changed_character_is_noticed() {
    let mut garbled = link().fragment();
    let other = if &garbled[20..21] == "A" { "B" } else { "A" };
    garbled.replace_range(20..21, other);
    assert_eq!(Link::parse(&garbled), Err(LinkError::Garbled));
    assert_eq!(Link::parse("#v2.abc"), Err(LinkError::Newer));
}

#[test]
fn a_file_that_lacks_its_end_but_has_a_view_is_garbled() {
    let fragment = link().fragment();
    let shortened = format!("{}&t=1&end", &fragment[..20]);
    assert_eq!(Link::parse(&shortened), Err(LinkError::Garbled));
}

#[test]
fn a_small_link_cannot_unpack_to_a_huge_file() {
    let bomb = Link {
        text: " ".repeat(MAX_FILE_BYTES + 1),
        view: View::default(),
    };
    assert_eq!(Link::parse(&bomb.fragment()), Err(LinkError::TooLarge));
}
