//! Chooses the properties that a scenario keeps under `conf`, checks them, and spells them one way.

use serde_json::Value;

use super::properties::Properties;
use super::{APP_NAME, DRIVER_CORES, DRIVER_MEMORY, MASTER, MAX_LISTED, PRINCIPAL, SparkError};
use crate::import::Account;
use crate::import::names::{CONSTRAINTS_LEFT_OUT, Names};
use crate::import::table::Table;
use crate::model::{SparkConf, spark_conf};
use crate::scenario::settings::{SPARK_CONF, Setting, SettingType};
use crate::units::text::{join, json_number, listed, parse_number};
use crate::units::{check_role_name, parse_megabytes};

const MEGABYTES_PER_GIGABYTE: u64 = 1024;

/// Sizes that a reviewer will want to see, though the model has no use for them.
const KEPT_UNUSED: [KeptKey; 3] = [
    KeptKey::unused(DRIVER_MEMORY, SettingType::SparkSize),
    KeptKey::unused(DRIVER_CORES, SettingType::Text),
    KeptKey::unused("spark.mesos.mesosExecutor.cores", SettingType::Text),
];

/// A key that starts with one of these can change what a job asks of Mesos, or when.
const BEARING_PREFIXES: [&str; 13] = [
    "spark.dynamicAllocation.",
    "spark.mesos.",
    "spark.blockManager.port",
    "spark.scheduler.",
    "spark.locality.",
    "spark.speculation",
    "spark.task.",
    "spark.blacklist.",
    "spark.excludeOnFailure.",
    "spark.executor.resource.",
    "spark.executor.memory",
    "spark.executor.pyspark.memory",
    "spark.memory.offHeap.",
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
    names: &mut Names,
    account: &mut Account,
) -> Result<Table, SparkError> {
    let mut conf = Table::default();
    let mut unmodelled_keys = Vec::new();
    let mut other_keys = Vec::new();
    for (written_key, property) in &properties.0 {
        // The job's reader uses these, and does not copy them.
        if [MASTER, APP_NAME, PRINCIPAL].contains(&written_key.as_str()) {
            continue;
        }
        let Some(key) = KeptKey::find(written_key) else {
            let has_bearing = BEARING_PREFIXES
                .iter()
                .any(|prefix| written_key.starts_with(prefix));
            let keys = if has_bearing {
                &mut unmodelled_keys
            } else {
                &mut other_keys
            };
            keys.push(format!("`{written_key}`"));
            continue;
        };
        if key.name != written_key {
            account.assume(format!("`{written_key}` means `{}`. Real Spark would ignore it, since letter case matters there.", key.name));
        }
        if property.was_tidied {
            account.assume(format!("The comment or the quotes at `{written_key}` are no part of its value. Real Spark would take them to be."));
        }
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
    for (keys, remark) in [
        (
            unmodelled_keys,
            "Not modelled, though they may bear on scheduling",
        ),
        (other_keys, "Other keys, which are not read"),
    ] {
        if !keys.is_empty() {
            account.skip(format!("{remark}: {}.", listed(&keys, MAX_LISTED)));
        }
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
    fn convert(
        self,
        text: &str,
        names: &mut Names,
        account: &mut Account,
    ) -> Result<Value, String> {
        if text.contains('$') {
            return Err(format!(
                "`{text}` is a shell variable. Put its value in its place."
            ));
        }
        let text = if self.name == SparkConf::MESOS_EXECUTOR_MEMORY_OVERHEAD.name() {
            parse_megabytes(text)?.floor().to_string()
        } else if self.name == SparkConf::MESOS_ROLE.name() {
            check_role_name(text)?;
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
        (SettingType::SparkSize, _) => format_size(spark_conf::parse_size(text)?.floor()).into(),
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
fn constraints_with_stand_ins(
    constraints: &str,
    names: &mut Names,
    account: &mut Account,
) -> String {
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

fn clause_with_stand_ins(clause: &str, names: &mut Names) -> Option<String> {
    if clause.trim().is_empty() {
        return Some(clause.into());
    }
    if !names.can_constrain() {
        return None;
    }
    let (attribute, values) = clause.split_once(':').unwrap_or((clause, ""));
    let name = names.attribute(attribute.trim());
    let values = values.split(',').map(|value| names.value(attribute, value));
    Some(format!("{name}:{}", join(values, ",")))
}
