//! Files as people have them, and bad ones.

use crate::{offerlab, piped};

const FILE: &str = "title = \"Café\"\n[agents.a]\nresources = \"cpus:2;mem:1GB\"\n[frameworks.f]\nkind = \"custom\"\nwork.w.tasks = 3\n";

#[test]
fn encodings_and_json_give_the_same_run() {
    let clean = piped(&["run", "-", "--json"], FILE).json();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{FILE}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let json = r#"{"title": "Café", "agents": {"a": {"resources": {"cpus": 2, "mem": "1 GiB"}}},
        "frameworks": {"f": {"kind": "Custom", "work": {"w": {"tasks": 3}}}}}"#;
    let curly = FILE.replace("= \"", "= “").replace("\"\n", "”\n");
    let windows = format!("\u{FEFF}{}", FILE.replace('\n', "\r\n"));
    for variant in [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        json.into(),
        curly.into(),
        windows.into(),
    ] {
        assert_eq!(piped(&["run", "-", "--json"], variant).json(), clean);
    }
}

#[test]
fn every_error_is_reported_at_once_with_its_line() {
    let errors = piped(
        &["run", "-"],
        "duration = \"soon\"\n[agents.a]\ncuont = 2\nresources = \"cpu:2\"\n",
    )
    .refused();
    let errors: Vec<&str> = errors.lines().collect();
    assert_eq!(errors.len(), 3);
    assert!(errors[0].contains("line 1") && errors[0].contains("`soon` is not a duration"));
    assert!(errors[1].contains("line 3") && errors[1].contains("Did you mean `count`?"));
    assert!(errors[2].contains("line 4") && errors[2].contains("`cpus`"));
    let flags = offerlab(&[
        "run",
        "drf",
        "--set",
        "duration=x",
        "--set",
        "master.offer_timeout=x",
    ])
    .refused();
    assert_eq!(flags.lines().count(), 2, "{flags}");
}

#[test]
fn bad_arguments_name_their_cause() {
    for (arguments, cause) in [
        (&["run", "nowhere.toml"][..], "nowhere.toml cannot be read"),
        (&["run", "dfr"], "The gallery has no `dfr`"),
        (
            &["run", "drf", "--what-if", "gready"],
            "Did you mean `greedy`?",
        ),
        (
            &["run", "drf", "--set", "master.interval=1s"],
            "Did you mean `allocation_interval`?",
        ),
        (&["run", "drf", "--set", "seed"], "not PATH=VALUE"),
        (&["run", "#v1.eNpLy"], "cut off"),
    ] {
        let error = offerlab(arguments).refused();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_setting_that_the_version_lacked_gets_a_note() {
    let ran = offerlab(&[
        "run",
        "drf",
        "--set",
        "master.version=0.17",
        "--set",
        "master.offer_timeout=30s",
    ]);
    assert!(ran.err.contains("Arrived in Mesos 0.21"), "{}", ran.err);
    ran.ok();
    let roles = "frameworks.ci = { kind = 'jenkins', roles = ['a', 'b'] }";
    assert_eq!(piped(&["run", "-"], roles).err, "");
    assert!(
        piped(&["run", "-", "--set", "master.version=1.1"], roles)
            .err
            .contains("Arrived in Mesos 1.3")
    );
}

#[test]
fn a_setting_that_another_cancels_gets_a_note() {
    for (settings, note) in [
        ("launch_timeout = 9", "no effect without `reconcile`"),
        ("hold_jitter = 9", "no effect without a `hold`"),
        (
            "preset = 'chronos', suppress_when_idle = true",
            "gets no more offers",
        ),
    ] {
        let notes = piped(
            &["run", "-"],
            format!("frameworks.f = {{ kind = 'custom', {settings} }}"),
        )
        .err;
        assert!(notes.contains(note), "{notes}");
    }
}
