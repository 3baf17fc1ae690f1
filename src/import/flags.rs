//! The master's flags, under their old names and their new.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Account;
use super::fields::text_of;
use crate::scenario::settings::MASTER;
use crate::units::text::{counted, join, parse_number};
use crate::units::{Catalog, Duration, check_role_name};

const MODELLED: [&str; 12] = [
    "allocation_interval",
    "offer_timeout",
    "role_sorter",
    "framework_sorter",
    "min_allocatable_resources",
    "filter_gpu_resources",
    "fair_sharing_excluded_resource_names",
    "agent_ping_timeout",
    "max_agent_ping_timeouts",
    "agent_removal_rate_limit",
    "agent_reregister_timeout",
    "zk_session_timeout",
];

pub fn master(
    flags: &BTreeMap<String, Value>,
    catalog: &Catalog,
    account: &mut Account,
) -> Map<String, Value> {
    let (mut master, mut others) = (Map::new(), 0);
    for (flag, value) in flags
        .iter()
        .map(|(flag, value)| (flag, text_of(value)))
        .filter(|(flag, value)| !value.is_empty() && *flag != "weights")
    {
        let name = flag
            .replace("slave", "agent")
            .replace("user_sorter", "role_sorter");
        let Some(setting) = MASTER.find(&name).filter(|_| MODELLED.contains(&&*name)) else {
            account.skipped.extend((name == "rate_limits").then(|| {
                "The flag `rate_limits`. Enter the limits under master.rate_limits.".into()
            }));
            others += 1;
            continue;
        };
        match translate(&name, &value, catalog).filter(|value| setting.validate(value).is_none()) {
            Some(value) if value.is_empty() => {}
            Some(value) => _ = master.insert(name, value.into()),
            None => account.skipped.push(format!(
                "The flag `{flag}`, whose value `{value}` cannot be read."
            )),
        }
    }
    if !master.is_empty() {
        account.understood.push(format!(
            "Flags: {}.",
            join(
                master
                    .iter()
                    .map(|(name, value)| format!("{name} {}", text_of(value))),
                ", "
            )
        ));
    }
    account.skipped.extend(
        (others > 0).then(|| format!("{} that the model does not use.", counted(others, "flag"))),
    );
    master
}

fn translate(name: &str, value: &str, catalog: &Catalog) -> Option<String> {
    Some(match name {
        // `100/1mins` is so many permits in that time.
        "agent_removal_rate_limit" => {
            let (permits, period) = value.split_once('/')?;
            period
                .parse::<Duration>()
                .ok()?
                .scaled(1.0 / parse_number(permits).filter(|permits| *permits > 0.0)?)
                .to_string()
        }
        "fair_sharing_excluded_resource_names" => join(
            value
                .split(['{', '}', ','])
                .map(str::trim)
                .filter(|kind| catalog.find_kind(kind).is_some()),
            ",",
        ),
        // Mesos counts only scalars towards a minimum.
        "min_allocatable_resources" => join(
            value.split('|').map(|set| {
                join(
                    set.split(';')
                        .filter(|pair| !pair.trim().starts_with("ports")),
                    ";",
                )
            }),
            "|",
        ),
        _ => value.to_lowercase(),
    })
}

/// `a=2,b=0.5`.
pub fn weights(flags: &BTreeMap<String, Value>, account: &mut Account) -> Vec<(String, f64)> {
    let text = flags
        .get("weights")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let weights = text
        .split(',')
        .filter(|pair| !pair.trim().is_empty())
        .filter_map(|pair| {
            let weight = pair
                .split_once('=')
                .and_then(|(role, weight)| Some((role.trim().to_owned(), parse_number(weight)?)));
            let weight = weight.filter(|(role, weight)| {
                check_role_name(role).is_ok() && (0.001..=1e6).contains(weight)
            });
            account.skipped.extend(
                weight
                    .is_none()
                    .then(|| format!("The weight `{pair}`, which cannot be read.")),
            );
            weight
        });
    weights.collect()
}
