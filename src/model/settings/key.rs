//! What a declaration can say about a setting, and the typed key that names it afterwards.

use std::fmt::Display;

use super::format::Format;
use super::{Setting, SettingContext, SettingDefault, SettingValue, Value};
use crate::units::Version;

/// A setting's row, joined to its Rust type. In [`settings!`](super::settings), the calls that
/// follow a key's name are this type's methods.
///
/// With no call, a setting is written in the usual way for its type ([`SettingValue::TYPE`]) and is
/// unset unless the file gives it. An unset `Option` reads as `None`, and any other type as its
/// `Default`.
pub struct Declaration<T> {
    setting: Setting,
    /// The name of the table that holds the setting, or nothing if an entry holds it directly.
    table: &'static str,
    when_unset: fn() -> T,
}

impl<T: SettingValue + Default> Declaration<T> {
    /// `help` is the lines of a doc comment end to end, each with its leading space.
    pub const fn new(table: &'static str, name: &'static str, help: &'static str) -> Self {
        Self {
            setting: Setting::new(name, T::TYPE, help.trim_ascii_start()),
            table,
            when_unset: T::default,
        }
    }

    /// Gives the key in the file, where it cannot be the field's name.
    pub const fn named(mut self, name: &'static str) -> Self {
        self.setting.name = name;
        self
    }

    /// Gives the way in which the value is written, where it is not the usual one for its type.
    pub const fn format(mut self, format: Format<T::Written>) -> Self {
        self.setting.value_type = format.value_type();
        self
    }

    /// Makes it an error to leave the setting out.
    pub const fn required(mut self) -> Self {
        self.setting.default = SettingDefault::Required;
        self
    }

    /// Gives the default, as a file would write it.
    pub const fn or(mut self, default: &'static str) -> Self {
        self.setting.default = SettingDefault::Always(default);
        self
    }

    /// Gives the default from each release on. The list starts with [`FIRST`](super::FIRST).
    pub const fn by_version(mut self, defaults: &'static [(Version, &'static str)]) -> Self {
        self.setting.default = SettingDefault::ByVersion(defaults);
        self
    }

    /// Gives the default for each preset or kind of framework. The first holds for all others.
    pub const fn by_preset(mut self, defaults: &'static [(&'static str, &'static str)]) -> Self {
        self.setting.default = SettingDefault::ByPreset(defaults);
        self
    }

    /// Gives what the field holds while the setting is unset, such as `u64::MAX` for no limit.
    pub const fn when_unset(mut self, value: fn() -> T) -> Self {
        self.when_unset = value;
        self
    }

    /// Gives the release that introduced the setting. Under an older one it still applies, and the
    /// user gets a note.
    pub const fn since(mut self, version: Version) -> Self {
        self.setting.since = Some(version);
        self
    }

    /// Like [`Self::since`], for a framework's setting that arrived with a release of Mesos.
    pub const fn since_mesos(mut self, version: Version) -> Self {
        self.setting.since_is_of_mesos = true;
        self.since(version)
    }

    /// Like [`Self::since`], but the note says that an older release ignores the setting. It is a
    /// switch with defaults [`Self::by_version`] that makes this so.
    pub const fn only_since(mut self, version: Version) -> Self {
        self.setting.is_ignored_earlier = true;
        self.since(version)
    }

    /// Names the kinds of event, or of question, that read the setting. On any other, the user
    /// gets a note.
    pub const fn only_for(mut self, kinds: &'static [&'static str]) -> Self {
        self.setting.only_for = kinds;
        self
    }

    /// Has the forms fold the setting away until it is set.
    pub const fn advanced(mut self) -> Self {
        self.setting.advanced = true;
        self
    }

    /// Has the forms give the setting a whole line.
    pub const fn wide(mut self) -> Self {
        self.setting.wide = true;
        self
    }
}

/// Names one setting whose value is a `T`, such as `MasterConfig::OFFER_TIMEOUT`.
///
/// Code that reads a setting, reports a problem with it or writes it into a scenario goes through
/// its key, so a misspelt or removed setting fails to compile.
pub struct Key<T: 'static>(&'static Declaration<T>);

// Deriving these would ask the same of `T`.
impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> Key<T> {
    pub const fn new(declaration: &'static Declaration<T>) -> Self {
        Self(declaration)
    }

    /// The setting's row in the table.
    pub const fn setting(self) -> &'static Setting {
        &self.0.setting
    }

    /// The key as the file writes it, such as `offer_timeout`.
    pub const fn name(self) -> &'static str {
        self.0.setting.name
    }

    /// `PATH=VALUE`, as `--set` takes it.
    ///
    /// The path of a master's setting or a cost starts at the top of the file, as in
    /// `master.offer_timeout=30secs`. Any other starts within its entry, as in `hold=0secs` or
    /// `driver.loop_time=1ms`.
    pub fn assign(self, value: impl Display) -> String {
        assignment(self.0.table, self.name(), &value)
    }

    /// Like [`Self::assign`], within the entry at a path, as in `frameworks.etl.hold=0secs`.
    pub fn assign_in(self, entry: impl Display, value: impl Display) -> String {
        format!("{entry}.{}", self.assign(value))
    }
}

impl<T: SettingValue> Key<T> {
    /// Converts a value that was parsed for this setting.
    pub fn read(self, value: &Value) -> T {
        T::from_value(value).unwrap_or_else(self.0.when_unset)
    }

    /// The default of a setting that has the same one in every context.
    pub fn default_value(self) -> T {
        self.read(&self.setting().default_value(SettingContext::default()))
    }
}

fn assignment(table: &str, name: &str, value: &dyn Display) -> String {
    let dot = if table.is_empty() { "" } else { "." };
    // Spark's keys hold dots, which would otherwise part the names of the path.
    let quote = if name.contains('.') { "\"" } else { "" };
    format!("{table}{dot}{quote}{name}{quote}={value}")
}

#[cfg(test)]
mod tests {
    use crate::model::{AllocatorConfig, CustomSpec, MasterConfig, SparkConf, TieBreak};

    #[test]
    fn an_assignment_holds_the_table_and_quotes_a_dotted_key() {
        assert_eq!(CustomSpec::HOLD.assign("5secs"), "hold=5secs");
        assert_eq!(
            AllocatorConfig::TIE_BREAK.assign(TieBreak::Count),
            "master.tie_break=count"
        );
        assert_eq!(
            SparkConf::EXECUTOR_CORES.assign_in("frameworks.etl", 4),
            r#"frameworks.etl.conf."spark.executor.cores"=4"#
        );
    }

    #[test]
    fn the_doc_comment_is_the_help() {
        assert_eq!(
            MasterConfig::OFFER_TIMEOUT.setting().help,
            "An offer left unanswered this long is rescinded."
        );
    }
}
