//! The one table of settings. It feeds validation, the forms and the reference page.
//!
//! A version is only a preset: each switch lists the releases at which its default changed.

mod cluster;
mod custom;
mod events;
mod file;
mod framework;
mod jenkins;
mod marathon;
mod master;
mod spark;

pub use file::{FILE, SWEEP, WHAT_IF};
pub use framework::FRAMEWORK_KINDS;
pub use master::MASTER;
pub use spark::{SPARK, SPARK_CONF};

use super::Node;
use crate::units::Version;

#[derive(Debug)]
pub struct Section {
    /// What one of these is called: `agent group`.
    pub noun: &'static str,
    /// The system whose `version` this section holds, if it holds one.
    pub system: Option<&'static str>,
    pub parts: &'static [&'static [Setting]],
    /// What a form writes for a new one, as an inline TOML table.
    pub template: &'static str,
    /// Whether unknown keys are kept with a note instead of refused.
    pub open: bool,
}

#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub of_type: Type,
    pub default: Preset,
    pub help: &'static str,
    /// The release that introduced it.
    pub since: Option<Version>,
    /// Whether the presets of earlier releases ignore it. Otherwise it applies to them all the same.
    pub gated: bool,
    /// Whether `since` is a release of Mesos even in a framework's entry.
    since_is_of_mesos: bool,
    /// Forms fold these away.
    pub advanced: bool,
    /// The verbs of the events that read it. Empty means that it always applies.
    pub verbs: &'static [&'static str],
}

#[derive(Clone, Copy, Debug)]
pub enum Preset {
    Required,
    Unset,
    Always(&'static str),
    /// From each release on, until the next listed.
    ByVersion(&'static [(Version, &'static str)]),
    /// By the sibling `preset`, `kind` or `do`; the first holds for any that is not listed.
    ByName(&'static [(&'static str, &'static str)]),
}

#[derive(Clone, Copy, Debug)]
pub enum Type {
    Text,
    Paragraphs,
    Flag,
    Integer {
        least: u64,
        most: u64,
    },
    Number {
        least: f64,
        most: f64,
    },
    Choice(&'static [&'static str]),
    Choices(&'static [&'static str]),
    Plots,
    Duration,
    /// A duration of at least a millisecond.
    Period,
    /// A duration, or forever.
    DurationOrForever,
    /// A duration whose real flag is in milliseconds, so that a bare number would be ambiguous.
    DurationWithUnit,
    Distribution,
    Version {
        oldest: Version,
        newest: Version,
    },
    Megabytes,
    Resources,
    /// Unreserved scalars.
    Quantities,
    /// Alternatives, joined by `|`.
    Minimums,
    Attributes,
    Constraints,
    Role,
    Roles,
    Names,
    Path,
    Paths,
    WhatIfName,
    SparkSize,
    SparkDuration,
    SparkConstraints,
    Table(&'static Section),
    /// Named entries.
    Entries(&'static Section),
    Array(&'static Section),
    /// Named entries whose section depends on their `kind`.
    Frameworks,
}

/// What selects defaults at some depth of the file.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub system: &'static str,
    pub version: Version,
    pub preset: &'static str,
    master_version: Version,
}

pub(super) const COUNT: Type = Type::Integer {
    least: 0,
    most: 1_000_000_000,
};
pub(super) const POSITIVE: Type = Type::Integer {
    least: 1,
    most: 1_000_000_000,
};
pub(super) const AMOUNT: Type = Type::Number {
    least: 0.0,
    most: 1e6,
};
pub(super) const FRACTION: Type = Type::Number {
    least: 0.0,
    most: 1.0,
};
/// The first row of a table of versions.
pub(super) const FIRST: Version = Version(0, 0, 0);

pub(super) const fn v(major: u16, minor: u16) -> Version {
    Version(major, minor, 0)
}

pub(super) const fn setting(name: &'static str, of_type: Type, help: &'static str) -> Setting {
    Setting {
        name,
        of_type,
        default: Preset::Unset,
        help,
        since: None,
        gated: false,
        since_is_of_mesos: false,
        advanced: false,
        verbs: &[],
    }
}

pub(super) const fn section(noun: &'static str, parts: &'static [&'static [Setting]]) -> Section {
    Section {
        noun,
        system: None,
        parts,
        template: "{}",
        open: false,
    }
}

impl Setting {
    const fn required(self) -> Self {
        Self {
            default: Preset::Required,
            ..self
        }
    }

    const fn or(self, default: &'static str) -> Self {
        Self {
            default: Preset::Always(default),
            ..self
        }
    }

    const fn by_version(self, defaults: &'static [(Version, &'static str)]) -> Self {
        Self {
            default: Preset::ByVersion(defaults),
            ..self
        }
    }

    const fn by_preset(self, defaults: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            default: Preset::ByName(defaults),
            ..self
        }
    }

    const fn since(self, version: Version) -> Self {
        Self {
            since: Some(version),
            ..self
        }
    }

    const fn since_mesos(self, version: Version) -> Self {
        Self {
            since_is_of_mesos: true,
            ..self.since(version)
        }
    }

    const fn only_since(self, version: Version) -> Self {
        Self {
            gated: true,
            ..self.since(version)
        }
    }

    const fn advanced(self) -> Self {
        Self {
            advanced: true,
            ..self
        }
    }

    const fn only_for(self, verbs: &'static [&'static str]) -> Self {
        Self { verbs, ..self }
    }

    pub fn applies_in(&self, context: Context) -> bool {
        self.verbs.is_empty() || self.verbs.contains(&context.preset)
    }

    /// As it would be written in the file.
    pub fn default_in(&self, context: Context) -> Option<&'static str> {
        match self.default {
            Preset::Required | Preset::Unset => None,
            Preset::Always(default) => Some(default),
            Preset::ByVersion(rows) => rows
                .iter()
                .rfind(|(from, _)| *from <= context.version)
                .map(|row| row.1),
            Preset::ByName(rows) => rows
                .iter()
                .find(|(name, _)| *name == context.preset)
                .or(rows.first())
                .map(|row| row.1),
        }
    }

    /// Whether `"none"` unsets it.
    pub fn is_optional(&self) -> bool {
        match self.default {
            Preset::Required => false,
            Preset::Unset => true,
            Preset::Always(default) => default == "none",
            Preset::ByVersion(rows) => rows.iter().any(|row| row.1 == "none"),
            Preset::ByName(rows) => rows.iter().any(|row| row.1 == "none"),
        }
    }

    /// A sentence for a version that lacked it.
    pub fn arrival(&self, context: Context) -> Option<String> {
        let (system, version) = if self.since_is_of_mesos {
            ("Mesos", context.master_version)
        } else {
            (context.system, context.version)
        };
        let effect = if self.gated {
            "ignores it"
        } else {
            "did not have it, but the model applies it"
        };
        self.since
            .filter(|since| *since > version)
            .map(|since| format!("Arrived in {system} {since}; {version} {effect}."))
    }
}

impl Setting {
    /// Why the text is not a value of this setting, if it is not.
    pub fn validate(&self, text: &str) -> Option<String> {
        super::value::parse(self.of_type, &Node::text(text)).err()
    }
}

impl Section {
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.parts.iter().flat_map(|part| part.iter())
    }

    pub fn find(&self, name: &str) -> Option<&'static Setting> {
        self.settings().find(|setting| setting.name == name)
    }

    /// The section of a framework entry, if its `kind` is known.
    pub fn of_framework(entry: &Node) -> Option<&'static Self> {
        let kind = entry.scalar_at("kind")?.trim();
        FRAMEWORK_KINDS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(kind))
            .map(|(_, section)| *section)
    }
}

impl Type {
    /// The type of what stands under `key`. `node` is what stands there now, if anything does.
    pub fn child(self, key: &str, node: Option<&Node>) -> Option<Self> {
        match self {
            Self::Table(section) => section.find(key).map(|setting| setting.of_type),
            Self::Entries(section) | Self::Array(section) => Some(Self::Table(section)),
            Self::Frameworks => Some(Self::Table(
                node.and_then(Section::of_framework)
                    .unwrap_or(&framework::ANY_KIND),
            )),
            _ => None,
        }
    }

    /// Whether an overlay merges into it rather than replacing it.
    pub fn merges(self) -> bool {
        matches!(self, Self::Table(_) | Self::Entries(_) | Self::Frameworks)
    }

    /// Whether it may be written as `name:value;name:value` or as a table.
    pub fn is_pairs(self) -> bool {
        matches!(self, Self::Resources | Self::Quantities | Self::Attributes)
    }

    /// The unit of a bare number.
    pub fn unit(self) -> Option<&'static str> {
        match self {
            Self::Duration
            | Self::Period
            | Self::DurationOrForever
            | Self::Distribution
            | Self::SparkDuration => Some("seconds"),
            Self::Megabytes => Some("MB"),
            Self::SparkSize => Some("bytes"),
            _ => None,
        }
    }
}

impl Context {
    /// At the top of a file, where the master's version holds.
    pub fn of_file(root: &Node) -> Self {
        let context = Self {
            system: "",
            version: FIRST,
            preset: "",
            master_version: FIRST,
        }
        .within(&MASTER, root.get("master"));
        Self {
            master_version: context.version,
            ..context
        }
    }

    /// Inside a section. An unreadable version is reported elsewhere and counts as the default here.
    #[must_use]
    pub fn within(mut self, section: &Section, table: Option<&Node>) -> Self {
        let typed = |key| table.and_then(|table| table.scalar_at(key));
        if let Some(system) = section.system {
            let default = section
                .find("version")
                .and_then(|setting| setting.default_in(self));
            self.system = system;
            self.version = typed("version")
                .into_iter()
                .chain(default)
                .find_map(|text| text.parse().ok())
                .unwrap_or(self.master_version);
        }
        for key in ["kind", "preset", "do"] {
            if let (
                Some(Setting {
                    of_type: Type::Choice(names),
                    ..
                }),
                Some(typed),
            ) = (section.find(key), typed(key))
            {
                self.preset = choice_named(typed, names).unwrap_or("");
            }
        }
        self
    }
}

/// Letter case, and spaces or underscores for hyphens, make no difference.
pub fn choice_named(text: &str, names: &[&'static str]) -> Option<&'static str> {
    let plain = |name: &str| name.trim().to_lowercase().replace(['_', ' '], "-");
    names
        .iter()
        .copied()
        .find(|name| plain(name) == plain(text))
}
