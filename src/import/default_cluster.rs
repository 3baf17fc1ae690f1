//! A made-up cluster for apps and jobs that are imported alone, with room for all of them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Account;
use crate::scenario::Path;
use crate::units::text::{counted, join};
use crate::units::{Catalog, Quantities, ResourceKind, ResourceRequest, Scalar};

pub const HEAD: &str = "format = 1
title = \"Imported work on a default cluster\"
description = \"The agents are a default cluster, made up to fit this work. Replace them with your own.\"
duration = \"10mins\"
";
const FEWEST_AGENTS: u64 = 6;
const MAX_AGENTS: u64 = 5000;

#[derive(Clone, Debug, Default)]
pub struct Demand {
    pub need: ResourceRequest,
    pub count: u64,
    pub one_to_an_agent: bool,
    /// The attributes that it tests, each with the value that it asks for, if it does.
    pub attributes: BTreeMap<String, Option<String>>,
    /// Set if it takes only resources that are reserved for this role.
    pub role: Option<String>,
}

impl Demand {
    pub fn constrain(&mut self, constraint: &[String]) {
        let [field, operator, value @ ..] = constraint else {
            return;
        };
        let value = value
            .first()
            .filter(|_| ["CLUSTER", "IS", "LIKE"].contains(&&**operator));
        // Of a pattern, the first alternative is tried.
        let value = value
            .and_then(|value| value.split('|').next())
            .map(|value| {
                value
                    .replace(".*", "")
                    .replace(['(', ')', '^', '$', '\\', ';', '{', '['], "")
            })
            .filter(|value| !value.is_empty());
        self.one_to_an_agent |= ["UNIQUE", "MAX_PER"].contains(&&**operator);
        if value.is_some() || !field.ends_with("hostname") {
            self.attributes.insert(field.replace([':', ';'], ""), value);
        }
    }
}

/// A group for each set of constraints.
pub fn fitting(demands: &[Demand], account: &mut Account) -> Vec<(Path, Value)> {
    let mut size: Quantities = [
        (ResourceKind::CPUS, 16),
        (ResourceKind::MEM, 65_536),
        (ResourceKind::DISK, 512_000),
    ]
    .into_iter()
    .map(|(kind, units)| (kind, Scalar::whole(units)))
    .collect();
    demands
        .iter()
        .flat_map(|demand| demand.need.scalars.iter())
        .for_each(|(kind, amount)| {
            size.set(
                kind,
                size.get(kind)
                    .max(Scalar::whole(amount.as_f64().ceil() as u64)),
            )
        });
    let kinds: BTreeSet<_> = demands
        .iter()
        .map(|demand| {
            (
                &demand.attributes,
                &demand.role,
                demand.need.scalars.get(ResourceKind::GPUS).is_zero(),
            )
        })
        .collect();
    let (mut groups, mut total, catalog) = (Vec::new(), 0, Catalog::default());
    for (attributes, role, has_no_gpus) in kinds {
        let own = || {
            demands.iter().filter(|demand| {
                (
                    &demand.attributes,
                    &demand.role,
                    demand.need.scalars.get(ResourceKind::GPUS).is_zero(),
                ) == (attributes, role, has_no_gpus)
            })
        };
        let filled: f64 = own()
            .map(|demand| {
                demand
                    .need
                    .scalars
                    .dominant_share(&size)
                    .map_or(0.0, |(_, share)| share)
                    * demand.count as f64
            })
            .sum();
        let apart = own()
            .filter(|demand| demand.one_to_an_agent)
            .map(|demand| demand.count)
            .max()
            .unwrap_or(0);
        let count = ((filled * 2.0).ceil() as u64)
            .max(apart)
            .clamp(FEWEST_AGENTS, MAX_AGENTS);
        let marker = role
            .as_ref()
            .map_or_else(String::new, |role| format!("({role})"));
        let scalars = size
            .iter()
            .filter(|(kind, _)| *kind != ResourceKind::GPUS || !has_no_gpus)
            .map(|(kind, amount)| format!("{}{marker}:{amount}", catalog.kind_name(kind)));
        let resources = join(scalars.chain([format!("ports{marker}:[31000-32000]")]), ";");
        // An attribute with no value asked for is there to spread over, so each agent gets its own.
        let (entries, each) = if attributes.values().any(Option::is_none) {
            (count.min(100), count.div_ceil(100))
        } else {
            (1, count)
        };
        for index in 1..=entries {
            let values = attributes
                .iter()
                .filter(|(name, _)| !name.ends_with("hostname"))
                .map(|(name, value)| {
                    format!(
                        "{name}:{}",
                        value.clone().unwrap_or_else(|| format!("v{index}"))
                    )
                });
            let hostnames = attributes
                .iter()
                .find(|(name, _)| name.ends_with("hostname"))
                .and_then(|(_, value)| Some([value.as_ref()?]));
            let name = if groups.is_empty() {
                "default".into()
            } else {
                format!("default{}", groups.len() + 1)
            };
            groups.push((Path::new(&["agents", &name]), json!({ "count": each, "resources": resources, "attributes": Some(join(values, ";")).filter(|text| !text.is_empty()), "hostnames": hostnames })));
        }
        total += entries * each;
    }
    account.assumed.push(format!(
        "A default cluster, made up so that this runs: {} of {}.",
        counted(total, "agent"),
        catalog.in_words(&size)
    ));
    groups
}
