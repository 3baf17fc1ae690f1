//! Chooses the properties that a scenario keeps under `conf`, checks them, and spells them one way.

use serde_json::Value;

use super::properties::Properties;
use super::{APP_NAME, DRIVER_CORES, DRIVER_MEMORY, MASTER, MAX_LISTED, SparkError};
use crate::import::Account;
use crate::import::names::{CONSTRAINTS_LEFT_OUT, Names};
use crate::import::table::Table;
use crate::model::SparkConf;
use crate::scenario::parse_spark_size;
use crate::scenario::settings::{SPARK_CONF, Setting, SettingType};
use crate::units::parse_megabytes;
use crate::units::text::{counted, json_number, listed, parse_number};

const MEGABYTES_PER_GIGABYTE: u64 = 1024;

/// Sizes that a reviewer will want to see, though the model has no use for them.
const KEPT_UNUSED: [KeptKey; 3] = [
    KeptKey::unused(DRIVER_MEMORY, SettingType::SparkSize),
    KeptKey::unused(DRIVER_CORES, SettingType::Text),
    KeptKey::unused("spark.mesos.mesosExecutor.cores", SettingType::Text),
];

/// A key that is written into the scenario.
#[derive(Clone, Copy)]
struct KeptKey {
    name: &'static str,
    value_type: SettingType,
    /// Its row in the table of settings, if the model uses it.
    setting: Option<&'static Setting>,
}

/// Makes a framework's `conf`. Every key that is not known to be harmless is left out.
pub fn convert(
    properties: &Properties,
    names: &Names,
    account: &mut Account,
) -> Result<Table, SparkError> {
    let mut conf = Table::default();
    let mut unknown_keys = Vec::new();
    for (written_key, property) in &properties.0 {
        // The job's reader uses these two, and does not copy them.
        if written_key == MASTER || written_key == APP_NAME {
            continue;
        }
        let Some(key) = KeptKey::find(written_key) else {
            unknown_keys.push(format!("`{written_key}`"));
            continue;
        };
        let value = key
            .convert(&property.value, names, account)
            .map_err(|why| SparkError::InvalidValue {
                line: property.line,
                key: key.name,
                why,
            })?;
        conf.insert(key.name, value);
    }
    conf.sort_keys();

    let count = match properties.0.len() {
        1 => "1 Spark property".into(),
        count => format!("{count} Spark properties"),
    };
    if conf.is_empty() {
        account.understand(format!("{count}."));
    } else {
        account.understand(format!("{count}. Kept: {}.", conf.in_words()));
    }
    if !unknown_keys.is_empty() {
        account.skip(format!(
            "{} with no bearing on offers: {}.",
            counted(unknown_keys.len() as u64, "key"),
            listed(&unknown_keys, MAX_LISTED)
        ));
    }
    Ok(conf)
}

impl KeptKey {
    const fn unused(name: &'static str, value_type: SettingType) -> Self {
        Self {
            name,
            value_type,
            setting: None,
        }
    }

    /// Finds a key in any letter case.
    fn find(written: &str) -> Option<Self> {
        let modelled = SPARK_CONF.settings().map(|setting| Self {
            name: setting.name,
            value_type: setting.value_type,
            setting: Some(setting),
        });
        let mut all = modelled.chain(KEPT_UNUSED);
        all.find(|key| key.name.eq_ignore_ascii_case(written))
    }

    /// The value to write for this key, or else the reason why there is none.
    fn convert(self, text: &str, names: &Names, account: &mut Account) -> Result<Value, String> {
        if text.contains('$') {
            return Err(format!(
                "`{text}` is a shell variable. Put its value in its place."
            ));
        }
        let text = if self.name == SparkConf::MESOS_EXECUTOR_MEMORY_OVERHEAD.name() {
            parse_megabytes(text)?.floor().to_string()
        } else if self.name == SparkConf::MESOS_ROLE.name() {
            names.role(text)
        } else if self.name == SparkConf::MESOS_CONSTRAINTS.name() {
            constraints_with_stand_ins(text, names, account)
        } else {
            text.into()
        };
        if let Some(setting) = self.setting
            && let Some(why) = setting.validate(&text)
        {
            return Err(why);
        }
        canonical(self.value_type, &text)
    }
}

/// Gives each value one spelling, however it was typed.
fn canonical(value_type: SettingType, text: &str) -> Result<Value, String> {
    let value = match (value_type, parse_number(text)) {
        (SettingType::SparkSize, _) => format_size(parse_spark_size(text)?.floor()).into(),
        (SettingType::Flag, _) => {
            matches!(text.to_lowercase().as_str(), "true" | "yes" | "on").into()
        }
        (SettingType::Role | SettingType::SparkConstraints, _) => text.into(),
        (_, Some(number)) => json_number(number),
        (SettingType::Text, None) => return Err(format!("`{text}` is not a number.")),
        (_, None) => text.to_lowercase().replace(' ', "").into(),
    };
    Ok(value)
}

fn format_size(megabytes: u64) -> String {
    if megabytes.is_multiple_of(MEGABYTES_PER_GIGABYTE) {
        format!("{}g", megabytes / MEGABYTES_PER_GIGABYTE)
    } else {
        format!("{megabytes}m")
    }
}

/// Replaces the names in `rack:a,b;zone:c`, and drops any clause that would give one away.
fn constraints_with_stand_ins(constraints: &str, names: &Names, account: &mut Account) -> String {
    let mut kept = Vec::new();
    let mut has_dropped = false;
    for clause in constraints.split(';') {
        match clause_with_stand_ins(clause, names) {
            Some(clause) => kept.push(clause),
            None => has_dropped = true,
        }
    }
    if has_dropped {
        account.skip(CONSTRAINTS_LEFT_OUT);
    }
    kept.join(";")
}

fn clause_with_stand_ins(clause: &str, names: &Names) -> Option<String> {
    let (attribute, values) = clause.split_once(':').unwrap_or((clause, ""));
    if values.is_empty() {
        return Some(clause.into());
    }
    let mut replaced = Vec::new();
    for value in values.split(',') {
        replaced.push(names.in_constraint(attribute, value)?);
    }
    Some(format!("{attribute}:{}", replaced.join(",")))
}
