//! The scripts in a scenario's file, and the examples that ship with Offerlab.

use super::settings::tables;
use super::{Node, Path};
use crate::model::ScriptSettings;

/// A script to start from.
#[allow(dead_code, reason = "only the page lists these")]
pub struct ExampleScript {
    pub title: &'static str,
    pub source: &'static str,
}

#[allow(dead_code, reason = "only the page and the tests list these")]
pub static EXAMPLE_SCRIPTS: [ExampleScript; 5] = [
    ExampleScript {
        title: "First fit",
        source: include_str!("../../static/scripts/first-fit.rhai"),
    },
    ExampleScript {
        title: "Best fit",
        source: include_str!("../../static/scripts/best-fit.rhai"),
    },
    ExampleScript {
        title: "Shortest job first",
        source: include_str!("../../static/scripts/shortest-job-first.rhai"),
    },
    ExampleScript {
        title: "Delay scheduling",
        source: include_str!("../../static/scripts/delay-scheduling.rhai"),
    },
    ExampleScript {
        title: "A hoarder",
        source: include_str!("../../static/scripts/hoarder.rhai"),
    },
];

/// Where a framework's script is written, within one variant.
pub fn script_path(framework: &str) -> Path {
    Path::new(&[
        tables::FRAMEWORKS.name,
        framework,
        ScriptSettings::SCRIPT.name(),
    ])
}

/// The frameworks of one variant that have a script, each with that script.
pub fn scripts_in(variant: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let frameworks = variant.entries_at(tables::FRAMEWORKS.name).iter();
    frameworks.filter_map(|(name, entry)| {
        Some((name.as_str(), entry.get(ScriptSettings::SCRIPT.name())?))
    })
}

/// Whether the file or any of its what-ifs has a script.
pub fn has_scripts(file: &Node) -> bool {
    let what_ifs = file
        .entries_at(tables::WHAT_IF.name)
        .iter()
        .map(|(_, what_if)| what_if);
    what_ifs
        .chain([file])
        .any(|layer| scripts_in(layer).next().is_some())
}
