//! Makes the two tests of each scenario file.

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Failed, Trial};

const FOLDERS: [&str; 2] = ["static/gallery", "tests/scenarios"];
const DIGESTS: &str = include_str!("../released/digests.txt");
/// In the list of digests, this stands for the baseline or for the file's own duration.
const NONE: &str = "-";

/// One line of the list of digests.
struct Pin {
    what_if: &'static str,
    duration: &'static str,
    digest: &'static str,
}

pub fn all() -> Vec<Trial> {
    let mut trials = Vec::new();
    for file in scenario_files() {
        let name = file.with_extension("").display().to_string();
        let same_file = file.clone();
        trials.push(Trial::test(format!("expectations::{name}"), move || {
            meets_its_expectations(&file)
        }));
        trials.push(Trial::test(format!("digests::{name}"), move || {
            keeps_its_digests(&same_file)
        }));
    }
    trials
}

fn scenario_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in FOLDERS {
        for entry in std::fs::read_dir(folder).unwrap() {
            files.push(entry.unwrap().path());
        }
    }
    files.sort();
    files
}

fn meets_its_expectations(file: &Path) -> Result<(), Failed> {
    let report = output_of(offerlab().arg("check").arg(file))?;
    if !report.starts_with("ok ") {
        return Err("The file expects nothing.".into());
    }
    Ok(())
}

fn keeps_its_digests(file: &Path) -> Result<(), Failed> {
    let pins = pins_of(file);
    let what_ifs = what_ifs_of(file)?;
    let mut faults = Vec::new();
    for what_if in &what_ifs {
        let pin = pins.iter().find(|pin| pin.what_if == what_if);
        let duration = pin.map_or(NONE, |pin| pin.duration);
        let digest = digest_of(file, what_if, duration)?;
        let line = format!("{} {what_if} {duration} {digest}", file.display());
        match pin {
            Some(pin) if pin.digest == digest => {}
            Some(pin) => faults.push(format!("This was pinned as {}: {line}", pin.digest)),
            None => faults.push(format!("This is not pinned yet: {line}")),
        }
    }
    for pin in &pins {
        if !what_ifs.iter().any(|what_if| what_if == pin.what_if) {
            faults.push(format!("The pinned what-if {} is gone.", pin.what_if));
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(faults.join("\n").into())
    }
}

fn pins_of(file: &Path) -> Vec<Pin> {
    let mut pins = Vec::new();
    for line in DIGESTS.lines() {
        let columns: Vec<&str> = line.split(' ').collect();
        if let [pinned_file, what_if, duration, digest] = columns[..]
            && Path::new(pinned_file) == file
        {
            pins.push(Pin {
                what_if,
                duration,
                digest,
            });
        }
    }
    pins
}

/// The baseline, and then the name of each what-if.
fn what_ifs_of(file: &Path) -> Result<Vec<String>, Failed> {
    let document: toml_edit::DocumentMut = std::fs::read_to_string(file)?.parse()?;
    let mut names = vec![NONE.to_owned()];
    if let Some(what_ifs) = document
        .get("what_if")
        .and_then(|item| item.as_table_like())
    {
        names.extend(what_ifs.iter().map(|(name, _)| name.to_owned()));
    }
    Ok(names)
}

fn digest_of(file: &Path, what_if: &str, duration: &str) -> Result<String, Failed> {
    let mut command = offerlab();
    command.arg("run").arg(file).arg("--json");
    if what_if != NONE {
        command.args(["--what-if", what_if]);
    }
    if duration != NONE {
        command.args(["--set", &format!("duration={duration}")]);
    }
    let run: serde_json::Value = serde_json::from_str(&output_of(&mut command)?)?;
    let digest = run["digest"].as_str().ok_or("The JSON has no digest.")?;
    Ok(digest.to_owned())
}

fn offerlab() -> Command {
    Command::new(env!("CARGO_BIN_EXE_offerlab"))
}

/// What the command prints, or everything it said if it fails.
fn output_of(command: &mut Command) -> Result<String, Failed> {
    let output = command.output()?;
    let printed = String::from_utf8(output.stdout)?;
    if !output.status.success() {
        let errors = String::from_utf8(output.stderr)?;
        return Err(format!("{command:?} failed:\n{printed}{errors}").into());
    }
    Ok(printed)
}
