//! The table of settings as plain data, for code that treats every setting alike: validation, the
//! forms, completion and the reference page.

use crate::units::Version;

/// The release that opens a list of defaults by version. It precedes every real one.
pub const FIRST: Version = Version(0, 0, 0);

/// Short for a release whose patch number is 0, to keep lists of defaults readable.
pub const fn v(major: u16, minor: u16) -> Version {
    Version(major, minor, 0)
}

/// The settings that may stand together in one table of the file.
#[derive(Debug)]
pub struct Section {
    /// What one such table is called in messages and on buttons, such as `agent group`.
    pub noun: &'static str,
    /// The system whose `version` this section holds, if it holds one.
    pub system: Option<&'static str>,
    /// The rows, in runs that several sections can share.
    pub parts: &'static [&'static [&'static Setting]],
    /// The text that a form writes for a new table of this kind.
    pub template: &'static str,
    /// Whether an unknown key is kept, with a note, instead of being refused.
    pub keeps_unknown_keys: bool,
}

impl Section {
    pub const fn new(noun: &'static str, parts: &'static [&'static [&'static Setting]]) -> Self {
        Self {
            noun,
            system: None,
            parts,
            template: "{}",
            keeps_unknown_keys: false,
        }
    }

    /// Every row, in the order in which the forms and the reference page show them.
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.parts.iter().flat_map(|part| part.iter().copied())
    }

    /// The row for a key of the file.
    pub fn find(&self, name: &str) -> Option<&'static Setting> {
        self.settings().find(|setting| setting.name == name)
    }
}

/// One row of the table: all that is known of a setting but its Rust type.
///
/// Every row is a `static`, and its address is its identity. Rows of different sections may have
/// the same name.
#[derive(Debug)]
pub struct Setting {
    /// The key in the file.
    pub name: &'static str,
    pub value_type: SettingType,
    pub default: SettingDefault,
    pub help: &'static str,
    /// The release that introduced the setting.
    pub since: Option<Version>,
    /// Whether the presets of earlier releases ignore it. Otherwise it applies to them too.
    pub(super) is_ignored_earlier: bool,
    /// Whether `since` is a release of Mesos, even in a framework's entry.
    pub(super) since_is_of_mesos: bool,
    /// Whether the forms fold it away until it is set.
    pub advanced: bool,
    /// Whether its values tend to be long, so that the forms give it a whole line.
    pub wide: bool,
    /// The kinds of event, or of question, that read it. With none, it always applies.
    pub(super) only_for: &'static [&'static str],
}

impl Setting {
    /// A row with no default. A row that holds a value comes from
    /// [`settings!`](super::settings), so only rows that hold tables are made directly.
    pub const fn new(name: &'static str, of_type: SettingType, help: &'static str) -> Self {
        Self {
            name,
            value_type: of_type,
            default: SettingDefault::Unset,
            help,
            since: None,
            is_ignored_earlier: false,
            since_is_of_mesos: false,
            advanced: false,
            wide: false,
            only_for: &[],
        }
    }

    /// Has the forms fold the row away until it is set.
    pub const fn advanced(mut self) -> Self {
        self.advanced = true;
        self
    }

    /// Whether the two are the same row, and not merely of the same name.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether it has any effect here. Each kind of event or question reads only some of its keys.
    pub fn applies_in(&self, context: SettingContext) -> bool {
        self.only_for.is_empty() || self.only_for.contains(&context.preset)
    }

    /// The default, as it would be written in the file.
    pub fn default_in(&self, context: SettingContext) -> Option<&'static str> {
        match self.default {
            SettingDefault::Required | SettingDefault::Unset => None,
            SettingDefault::Always(default) => Some(default),
            SettingDefault::ByVersion(rows) => {
                let (_, default) = rows.iter().rfind(|(from, _)| *from <= context.version)?;
                Some(default)
            }
            SettingDefault::ByPreset(rows) => {
                let listed = rows.iter().find(|(name, _)| *name == context.preset);
                let (_, default) = listed.or(rows.first())?;
                Some(default)
            }
        }
    }

    /// Whether it can be unset, by writing `"none"`.
    pub fn is_optional(&self) -> bool {
        match self.default {
            SettingDefault::Required => false,
            SettingDefault::Unset => true,
            SettingDefault::Always(default) => default == "none",
            SettingDefault::ByVersion(rows) => rows.iter().any(|(_, default)| *default == "none"),
            SettingDefault::ByPreset(rows) => rows.iter().any(|(_, default)| *default == "none"),
        }
    }

    /// A sentence that says when the setting arrived, if the chosen release is older than that.
    pub fn arrival_note(&self, context: SettingContext) -> Option<String> {
        let since = self.since?;
        let mut system = context.system;
        let mut version = context.version;
        if self.since_is_of_mesos {
            system = "Mesos";
            version = context.master_version;
        }
        if since <= version {
            return None;
        }
        let effect = if self.is_ignored_earlier {
            "ignores it"
        } else {
            "did not have it, but the model applies it"
        };
        Some(format!("Arrived in {system} {since}; {version} {effect}."))
    }
}

/// What a setting is when the file does not give it. Defaults are text, as a file would hold them.
#[derive(Clone, Copy, Debug)]
pub enum SettingDefault {
    /// Leaving it out is an error.
    Required,
    /// It has no value.
    Unset,
    Always(&'static str),
    /// Each default holds from its release until the next that is listed.
    ByVersion(&'static [(Version, &'static str)]),
    /// The default follows [`SettingContext::preset`]. The first holds for any name that is not
    /// listed.
    ByPreset(&'static [(&'static str, &'static str)]),
}

/// How a setting's value is written, and what it may be.
#[derive(Clone, Copy, Debug)]
pub enum SettingType {
    Text,
    /// Text that may run to several lines.
    Paragraphs,
    /// A script, which is kept exactly as it is written.
    Code,
    /// True or false.
    Flag,
    Integer {
        min: u64,
        max: u64,
    },
    Number {
        min: f64,
        max: f64,
    },
    /// One of these names.
    Choice(&'static [&'static str]),
    /// A list of these names.
    Choices(&'static [&'static str]),
    /// A list of the names of plots.
    Plots,
    Duration,
    /// A duration of at least a millisecond.
    Period,
    DurationOrForever,
    /// A duration whose real flag is in milliseconds, so that a bare number would be ambiguous.
    DurationWithUnit,
    /// A duration that may be drawn at random, such as `exponential(30secs)`.
    Distribution,
    Version {
        oldest: Version,
        newest: Version,
    },
    /// A size, in megabytes unless it has a unit.
    Megabytes,
    /// Resources in Mesos's spelling, which may include ports and reservations.
    Resources,
    /// Unreserved scalar resources.
    Quantities,
    /// A list of alternative quantities, joined by `|`.
    Minimums,
    Attributes,
    /// A list of Marathon's placement constraints.
    Constraints,
    Role,
    Roles,
    /// A list of the numbers of ports.
    PortNumbers,
    /// A list of any texts.
    Names,
    /// The dotted path of something else in the file.
    Path,
    Paths,
    WhatIfName,
    /// A size as Spark reads it, in bytes unless it has a unit.
    SparkSize,
    /// A duration in Spark's conf.
    SparkDuration,
    /// The same, for a key that Spark reads as milliseconds unless it has a unit.
    SparkMilliseconds,
    SparkConstraints,
    /// One nested table.
    Table(&'static Section),
    /// Tables that each have a name.
    Entries(&'static Section),
    /// Tables in order, numbered from 1.
    Array(&'static Section),
    /// Tables that each have a name, and whose section depends on their `kind`.
    Frameworks,
}

impl SettingType {
    /// The unit of a bare number.
    pub fn unit(self) -> Option<&'static str> {
        match self {
            Self::Duration
            | Self::Period
            | Self::DurationOrForever
            | Self::Distribution
            | Self::SparkDuration => Some("seconds"),
            Self::SparkMilliseconds => Some("milliseconds"),
            Self::Megabytes => Some("MB"),
            Self::SparkSize => Some("bytes"),
            _ => None,
        }
    }
}

/// What selects the defaults of a table: a release, and the name of a preset.
#[derive(Clone, Copy, Debug, Default)]
pub struct SettingContext {
    /// The system that `version` is a release of, such as Mesos or Spark.
    pub system: &'static str,
    pub version: Version,
    /// The nearest enclosing framework's `preset` or else its `kind`, an event's `do`, or a
    /// question's `ask`.
    pub preset: &'static str,
    pub master_version: Version,
}

impl SettingContext {
    pub fn for_version(version: Version) -> Self {
        Self {
            version,
            ..Self::default()
        }
    }

    pub fn for_preset(preset: &'static str) -> Self {
        Self {
            preset,
            ..Self::default()
        }
    }
}
