//! Files as people have them, and bad ones.

use crate::{offerlab, piped};

const FILE: &str = r#"title = "Café"
[agents.a]
resources = "cpus:2;mem:1GB"
[frameworks.f]
kind = "custom"
work.w.tasks = 3
"#;

const SAME_AS_JSON: &str = r#"{
    "title": "Café",
    "agents": {"a": {"resources": {"cpus": 2, "mem": "1 GiB"}}},
    "frameworks": {"f": {"kind": "Custom", "work": {"w": {"tasks": 3}}}}
}"#;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn with_curly_quotes() -> String {
    FILE.replace("= \"", "= “").replace("\"\n", "”\n")
}

fn as_windows_saves_it() -> String {
    format!("\u{FEFF}{}", FILE.replace('\n', "\r\n"))
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

#[test]
fn encodings_and_json_give_the_same_run() {
    let clean = piped(&["run", "-", "--json"], FILE).json();
    let marked = format!("\u{FEFF}{FILE}");
    for variant in [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        SAME_AS_JSON.into(),
        with_curly_quotes().into(),
        as_windows_saves_it().into(),
    ] {
        assert_eq!(piped(&["run", "-", "--json"], variant).json(), clean);
    }
}

#[test]
fn an_encoding_is_never_guessed() {
    for command in ["run", "import"] {
        let unmarked = piped(&[command, "-"], utf16(FILE, u16::to_le_bytes));
        assert_contains(&unmarked.refused(), "UTF-16 without a byte order mark");

        let latin_1 = piped(&[command, "-"], b"seed = 1\ntitle = \"Caf\xE9\"\n");
        assert_contains(&latin_1.refused(), "line 2: This is not UTF-8");
    }
}

#[test]
fn cleaning_says_what_it_changed() {
    let fenced = format!("```toml\n{}```\n", with_curly_quotes());
    assert_eq!(
        piped(&["run", "-"], fenced.clone()).err,
        "note: standard input: The Markdown fence around the text was removed.\n\
         note: standard input: Curly quotes were replaced by straight ones.\n"
    );
    assert_contains(
        &piped(&["import", "-"], fenced).err,
        "  cleaned: The Markdown fence around the text was removed.\n",
    );
    assert_eq!(piped(&["run", "-"], as_windows_saves_it()).err, "");
}

#[test]
fn every_error_is_reported_at_once_with_its_line() {
    let file = "duration = \"soon\"\n[agents.a]\ncuont = 2\nresources = \"cpu:2\"\n";
    let errors = piped(&["run", "-"], file).refused();
    let errors: Vec<&str> = errors.lines().collect();
    assert_eq!(errors.len(), 3);
    assert_contains(errors[0], "line 1");
    assert_contains(errors[0], "`soon` is not a duration");
    assert_contains(errors[1], "line 3");
    assert_contains(errors[1], "Did you mean `count`?");
    assert_contains(errors[2], "line 4");
    assert_contains(errors[2], "`cpus`");

    let ran = offerlab(&[
        "run",
        "drf",
        "--set",
        "duration=x",
        "--set",
        "master.offer_timeout=x",
    ]);
    let errors = ran.refused();
    assert_eq!(errors.lines().count(), 2, "{errors}");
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
        assert_contains(&offerlab(arguments).refused(), cause);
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
    assert_contains(&ran.err, "Arrived in Mesos 0.21");
    ran.ok();

    let two_roles = "frameworks.ci = { kind = 'jenkins', roles = ['a', 'b'] }";
    assert_eq!(piped(&["run", "-"], two_roles).err, "");
    let on_old_master = piped(&["run", "-", "--set", "master.version=1.1"], two_roles);
    assert_contains(&on_old_master.err, "Arrived in Mesos 1.3");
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
        let file = format!("frameworks.f = {{ kind = 'custom', {settings} }}");
        assert_contains(&piped(&["run", "-"], file).err, note);
    }
}
