//! Reads the master's flags, under their old names and their new.
//!
//! A setting under `master` has the name of the flag that it models, so most flags carry over as
//! they are.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::import::Account;
use crate::import::cluster::RoleWeight;
use crate::import::json::text_of;
use crate::import::names::Names;
use crate::import::table::Table;
use crate::model::{AllocatorConfig, MasterConfig};
use crate::scenario::settings::Setting;
use crate::units::text::{counted, join, parse_number};
use crate::units::{Catalog, Duration, check_role_name};

/// The flag that holds the roles' weights. In a scenario, they go under `roles`.
const WEIGHTS_FLAG: &str = "weights";

/// The flags that can change who is offered what, and are not imported.
const UNMODELLED_FLAGS: [&str; 5] = [
    "rate_limits",
    "roles",
    "whitelist",
    "acls",
    "max_executors_per_agent",
];

/// The weights that a scenario allows.
pub const VALID_WEIGHTS: RangeInclusive<f64> = 0.001..=1e6;

/// The settings that are imported from the flags of the same names.
fn modelled_flags() -> [&'static Setting; 12] {
    [
        AllocatorConfig::ALLOCATION_INTERVAL.setting(),
        AllocatorConfig::ROLE_SORTER.setting(),
        AllocatorConfig::FRAMEWORK_SORTER.setting(),
        AllocatorConfig::MIN_ALLOCATABLE_RESOURCES.setting(),
        AllocatorConfig::FILTER_GPU_RESOURCES.setting(),
        AllocatorConfig::FAIR_SHARING_EXCLUDED_RESOURCE_NAMES.setting(),
        MasterConfig::OFFER_TIMEOUT.setting(),
        MasterConfig::AGENT_PING_TIMEOUT.setting(),
        MasterConfig::MAX_AGENT_PING_TIMEOUTS.setting(),
        MasterConfig::AGENT_REMOVAL_RATE_LIMIT.setting(),
        MasterConfig::AGENT_REREGISTER_TIMEOUT.setting(),
        MasterConfig::ZK_SESSION_TIMEOUT.setting(),
    ]
}

/// The settings under `master` that the flags give.
pub fn master_settings(
    flags: &BTreeMap<String, Value>,
    catalog: &Catalog,
    names: &mut Names,
    account: &mut Account,
) -> Table {
    let mut master = Table::default();
    let mut unused = 0;
    for (flag, value) in flags {
        let value = text_of(value);
        if value.is_empty() || flag == WEIGHTS_FLAG {
            continue;
        }
        let Some(setting) = setting_for(flag) else {
            if flag == "rate_limits" {
                account.skip("The flag `rate_limits`. Enter the limits under master.rate_limits.");
            } else if UNMODELLED_FLAGS.contains(&flag.as_str()) && value != "*" {
                account.skip(format!(
                    "The flag `{flag}`, which can bear on scheduling but is not modelled."
                ));
            } else {
                unused += 1;
            }
            continue;
        };
        match translate(setting, &value, catalog, names) {
            Some(translated) if translated.is_empty() => {}
            Some(translated) => master.insert(setting.name, translated),
            None => account.skip(format!(
                "The flag `{flag}`, whose value `{value}` cannot be read."
            )),
        }
    }
    if !master.is_empty() {
        account.understand(format!("Flags: {}.", master.in_words()));
    }
    if unused > 0 {
        let count = counted(unused, "flag");
        account.skip(format!("{count} that the model does not use."));
    }
    master
}

fn setting_for(flag: &str) -> Option<&'static Setting> {
    let modern_name = flag
        .replace("slave", "agent")
        .replace("user_sorter", "role_sorter");
    modelled_flags()
        .into_iter()
        .find(|setting| setting.name == modern_name)
}

/// Spells a flag's value as its setting does. Returns nothing if the setting would refuse it.
fn translate(
    setting: &Setting,
    value: &str,
    catalog: &Catalog,
    names: &mut Names,
) -> Option<String> {
    let translated = if setting.name == MasterConfig::AGENT_REMOVAL_RATE_LIMIT.name() {
        interval_of_rate(value)?.to_string()
    } else if setting.name == AllocatorConfig::FAIR_SHARING_EXCLUDED_RESOURCE_NAMES.name() {
        known_resource_names(value, catalog, names)
    } else if setting.name == AllocatorConfig::MIN_ALLOCATABLE_RESOURCES.name() {
        join(
            value.split('|').map(|minimum| scalars_of(minimum, names)),
            "|",
        )
    } else {
        value.to_lowercase()
    };
    match setting.validate(&translated) {
        Some(_error) => None,
        None => Some(translated),
    }
}

/// The time between two permits, where a rate of `100/1mins` is 100 permits in a minute.
fn interval_of_rate(rate: &str) -> Option<Duration> {
    let (permits, period) = rate.split_once('/')?;
    let permits = parse_number(permits).filter(|permits| *permits > 0.0)?;
    let period: Duration = period.parse().ok()?;
    Some(period.scaled(1.0 / permits))
}

/// Those names of a set such as `{ gpus, fpgas }` that are kinds of resource in this cluster.
fn known_resource_names(set: &str, catalog: &Catalog, names: &mut Names) -> String {
    let real = set
        .split(['{', '}', ','])
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let kinds = real.map(|name| names.resource(name));
    join(kinds.filter(|name| catalog.find_kind(name).is_some()), ",")
}

/// Mesos counts only scalars towards a minimum.
fn scalars_of(resources: &str, names: &mut Names) -> String {
    let mut items = Vec::new();
    for item in resources.split(';').filter(|item| !item.trim().is_empty()) {
        let (name, amount) = item.split_once(':').unwrap_or((item, ""));
        if name.trim() != "ports" {
            items.push(format!("{}:{amount}", names.resource(name.trim())));
        }
    }
    items.join(";")
}

/// Reads `--weights`, which looks like `a=2,b=0.5`.
pub fn weights(flags: &BTreeMap<String, Value>, account: &mut Account) -> Vec<RoleWeight> {
    let flag = flags.get(WEIGHTS_FLAG).and_then(Value::as_str);
    let mut weights = Vec::new();
    for item in flag.unwrap_or_default().split(',') {
        if let Some(weight) = parse_weight(item) {
            weights.push(weight);
        } else if !item.trim().is_empty() {
            account.skip(format!("The weight `{item}`, which cannot be read."));
        }
    }
    weights
}

fn parse_weight(item: &str) -> Option<RoleWeight> {
    let (role, weight) = item.split_once('=')?;
    let role = role.trim();
    let weight = parse_number(weight)?;
    if check_role_name(role).is_err() || !VALID_WEIGHTS.contains(&weight) {
        return None;
    }
    Some(RoleWeight {
        role: role.into(),
        weight,
    })
}
