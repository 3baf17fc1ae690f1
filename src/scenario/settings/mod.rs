//! The layout of the scenario file: which settings may stand in which table.
//!
//! The settings of what is simulated are declared in [`crate::model`], as fields of the structs
//! that the simulator reads. [`crate::model::settings`](mod@crate::model::settings) explains how.
//! This folder declares the settings that only a file has, in the same way, and arranges them all:
//!
//! - [`sections`] lists the settings of each kind of table, starting from [`FILE`].
//! - [`tables`] has the rows that hold nested tables, which lead from one section to the next.
//! - [`file`](mod@file), [`events`] and [`questions`] declare the settings that name paths or
//!   what-ifs, or that describe the scenario rather than the cluster.
//!
//! Validation, the forms, completion and the reference page all walk these sections, so none of
//! them has a list of settings of its own. A new field of a struct that is already in a section
//! needs nothing here. A new struct, or a new nested table, needs a line in [`sections`].
//!
//! This file adds the methods that need a parsed file to the model's [`Setting`], [`Section`],
//! [`SettingType`] and [`SettingContext`].

mod events;
mod file;
mod labels;
mod questions;
mod sections;
pub mod tables;

pub use events::EventSettings;
pub use file::{FileSettings, HostSettings, RunSettings, RunningSettings, WhatIfSettings};
pub use labels::label;
pub use questions::{
    BoundSettings, ComparisonSettings, ExpectationSettings, MeasurementSettings, ObservedSettings,
    SweepSettings,
};
pub use sections::{FILE, FRAMEWORK_KINDS, MASTER, QUESTION, SPARK, SPARK_CONF, SWEEP, WHAT_IF};

pub use crate::model::settings::{Section, Setting, SettingContext, SettingDefault, SettingType};

use super::review::Question;
use super::{Node, Path, value};
use crate::model::settings::choice_named;
use crate::model::{CustomSpec, KindSettings, MasterConfig};
use crate::units::Version;

/// The key of the release, in every section that has a [`Section::system`].
const VERSION: &str = MasterConfig::VERSION.name();

/// The settings whose value becomes [`SettingContext::preset`]. A later one outranks an earlier.
const PRESET_SELECTORS: [&Setting; 4] = [
    KindSettings::KIND.setting(),
    CustomSpec::PRESET.setting(),
    EventSettings::DO.setting(),
    Question::ASK.setting(),
];

impl Setting {
    /// Why the text is not a value of this setting, if it is not.
    pub fn validate(&self, text: &str) -> Option<String> {
        let error = value::parse_node(self.value_type, &Node::text(text)).err()?;
        Some(error.to_string())
    }

    /// Whether its value is the path of another setting, rather than of an entry.
    pub fn names_a_setting(&self) -> bool {
        self.is(SweepSettings::SETTING.setting())
            || self.is(SweepSettings::SECOND_SETTING.setting())
            || self.is(Question::VARY.setting())
    }
}

impl Section {
    /// The section of a framework's entry, if its `kind` is known.
    pub fn for_framework(entry: &Node) -> Option<&'static Self> {
        let kind = entry.scalar_at(KindSettings::KIND.name())?.trim();
        let mut kinds = FRAMEWORK_KINDS.iter();
        let (_, section) = kinds.find(|(name, _)| name.eq_ignore_ascii_case(kind))?;
        Some(section)
    }
}

impl SettingType {
    /// The type of what stands at `path`, if the table of settings has anything there. `variant`
    /// is the resolved scenario, which tells each framework's kind.
    pub fn at(path: &Path, variant: &Node) -> Option<Self> {
        let mut value_type = Self::Table(&FILE);
        let mut node = Some(variant);
        for key in &path.0 {
            node = node.and_then(|parent| parent.get(key));
            value_type = value_type.child(key, node)?;
        }
        Some(value_type)
    }

    /// The type of what stands under `key`. `node` is what stands there now, if anything does.
    pub fn child(self, key: &str, node: Option<&Node>) -> Option<Self> {
        match self {
            Self::Table(section) => Some(section.find(key)?.value_type),
            Self::Entries(section) | Self::Array(section) => Some(Self::Table(section)),
            Self::Frameworks => {
                let section = node.and_then(Section::for_framework);
                Some(Self::Table(section.unwrap_or(&sections::ANY_FRAMEWORK)))
            }
            _ => None,
        }
    }

    /// Whether an overlay merges into it, rather than replacing it.
    pub fn merges(self) -> bool {
        matches!(self, Self::Table(_) | Self::Entries(_) | Self::Frameworks)
    }

    /// Whether it may be written either as `name:value;name:value` or as a table.
    pub fn is_pairs(self) -> bool {
        matches!(self, Self::Resources | Self::Quantities | Self::Attributes)
    }
}

impl SettingContext {
    /// The context at the top of a file, where the master's version holds.
    pub fn for_file(root: &Node) -> Self {
        let mut context = Self::default().within(&MASTER, root.get(tables::MASTER.name));
        context.master_version = context.version;
        context
    }

    /// The context inside a table of this section.
    ///
    /// An unreadable version or preset counts as the default here. It is reported when the table is
    /// checked.
    #[must_use]
    pub fn within(mut self, section: &Section, table: Option<&Node>) -> Self {
        if let Some(system) = section.system {
            self.version = self
                .version_within(section, table)
                .unwrap_or(self.master_version);
            self.system = system;
        }
        let Some(table) = table else {
            return self;
        };
        for selector in PRESET_SELECTORS {
            if let Some(text) = table.scalar_at(selector.name)
                && let SettingType::Choice(names) = selector.value_type
                && section.settings().any(|setting| setting.is(selector))
            {
                self.preset = choice_named(text, names).unwrap_or_default();
            }
        }
        self
    }

    /// The release that the table gives, or else its section's default, if it has one.
    fn version_within(self, section: &Section, table: Option<&Node>) -> Option<Version> {
        if let Some(text) = table.and_then(|table| table.scalar_at(VERSION))
            && let Ok(version) = text.parse()
        {
            return Some(version);
        }
        section.find(VERSION)?.default_in(self)?.parse().ok()
    }
}
