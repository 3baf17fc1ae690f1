//! Reads `/roles`, `/quota` and `/weights`, and the v1 API's replies about the same.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::PolicyError;
use crate::import::assembly::Addition;
use crate::import::json::{self, Number};
use crate::import::names::Names;
use crate::import::protobuf::{Resource, Wrapped};
use crate::import::state::flags::VALID_WEIGHTS;
use crate::import::table::Change;
use crate::import::{Account, master_version};
use crate::model::RoleSettings;
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::text::{join, json_number};
use crate::units::{Catalog, ResourceItem, ResourceSpec, Version, check_role_name};

/// Before this release, a guarantee was a limit too.
const FIRST_WITH_LIMITS: Version = Version(1, 9, 0);

/// A reply, or one of the wrappers that the v1 API puts round it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    #[serde(alias = "get_quota", alias = "get_weights", alias = "status")]
    get_roles: Option<Box<Reply>>,
    #[serde(alias = "weight_infos")]
    roles: Vec<Role>,
    /// Quota in its older form. A master that has `configs` repeats their guarantees here.
    infos: Vec<Role>,
    configs: Option<Vec<Role>>,
}

/// What any of the replies says of one role.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Role {
    #[serde(alias = "role")]
    name: String,
    weight: Option<Number>,
    quota: Option<Box<Role>>,
    guarantee: Option<Amounts>,
    guarantees: Option<Amounts>,
    #[serde(alias = "limits")]
    limit: Option<Amounts>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "amounts of resources, by name or in a list")]
enum Amounts {
    Listed(Vec<Resource>),
    Plain(BTreeMap<String, Number>),
    Wrapped(BTreeMap<String, Wrapped<Number>>),
}

fn parse(text: &str) -> Result<Vec<Role>, PolicyError> {
    if json::is_array(text) {
        return Ok(json::parse(text)?);
    }
    let mut reply: Reply = json::parse(text)?;
    while let Some(inner) = reply.get_roles {
        reply = *inner;
    }
    reply.roles.extend(reply.configs.unwrap_or(reply.infos));
    Ok(reply.roles)
}

pub fn read(
    text: &str,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, PolicyError> {
    let mut roles = parse(text)?;
    roles.sort_by(|left, right| left.name.cmp(&right.name));
    let mut writer = Writer {
        scenario,
        names,
        changes: Vec::new(),
    };
    for role in &roles {
        let parts = writer.write(role).map_err(|why| PolicyError::InRole {
            role: role.name.clone(),
            why,
        })?;
        if !parts.is_empty() {
            account.understand(format!("The role {} has {}.", role.name, parts.join("; ")));
        }
    }
    if writer.changes.is_empty() {
        account.understand("It gives no role a weight or quota.");
    }
    Ok(Addition {
        changes: writer.changes,
        ..Addition::default()
    })
}

struct Writer<'a> {
    scenario: &'a Node,
    names: &'a mut Names,
    changes: Vec<Change>,
}

impl Writer<'_> {
    /// Writes a role's settings, and returns them in words.
    fn write(&mut self, role: &Role) -> Result<Vec<String>, String> {
        check_role_name(&role.name)?;
        let entry = Path::new(&[tables::ROLES.name, &self.names.role(&role.name)]);
        let mut parts = Vec::new();
        if let Some(Number(weight)) = role.weight {
            if !VALID_WEIGHTS.contains(&weight) {
                return Err(format!(
                    "Its weight of {weight} is not from 0.001 to 1,000,000."
                ));
            }
            let path = entry.child(RoleSettings::WEIGHT.name());
            if weight != 1.0 || self.scenario.find(&path.0).is_some() {
                self.changes.push(Change::new(path, json_number(weight)));
                parts.push(format!("a weight of {weight}"));
            }
        }

        let quota = role.quota.as_deref().unwrap_or(role);
        let mut guarantee = spec_of(quota.guarantee.as_ref().or(quota.guarantees.as_ref()))?;
        // Older masters list every resource, with 0 for those that have no quota.
        guarantee.0.retain(|item| !item.amount.is_zero());
        let is_older_form = quota.guarantee.is_some() && quota.limit.is_none();
        let has_limits =
            master_version(self.scenario).is_none_or(|version| version >= FIRST_WITH_LIMITS);
        let limit = if is_older_form && has_limits {
            guarantee.clone()
        } else {
            spec_of(quota.limit.as_ref())?
        };
        for (key, spec) in [
            (RoleSettings::GUARANTEE, guarantee),
            (RoleSettings::LIMIT, limit),
        ] {
            if spec.0.is_empty() {
                continue;
            }
            let renamed = self.names.resources(&spec);
            let items = renamed
                .0
                .iter()
                .map(|item| format!("{}:{}", item.name, item.amount));
            self.changes.push(Change::new(
                entry.child(key.name()),
                Value::from(join(items, "; ")),
            ));
            let mut catalog = Catalog::default();
            let amounts = catalog.intern_quantities(&spec);
            let words = if amounts.is_empty() {
                "nothing".into()
            } else {
                catalog.in_words(&amounts)
            };
            parts.push(format!("a {} of {words}", key.name()));
        }
        Ok(parts)
    }
}

fn spec_of(amounts: Option<&Amounts>) -> Result<ResourceSpec, String> {
    let item = |name: &String, amount: &Number| ResourceItem::parse(name, &amount.0.to_string());
    let mut items: Vec<ResourceItem> = match amounts {
        None => Vec::new(),
        Some(Amounts::Listed(resources)) => {
            let unreadable =
                |resource: &Resource| format!("Its quota of `{}` has no amount.", resource.name);
            resources
                .iter()
                .map(|resource| resource.item().ok_or_else(|| unreadable(resource)))
                .collect::<Result<_, _>>()?
        }
        Some(Amounts::Plain(map)) => map
            .iter()
            .map(|(name, amount)| item(name, amount))
            .collect::<Result<_, _>>()?,
        Some(Amounts::Wrapped(map)) => map
            .iter()
            .map(|(name, amount)| item(name, &amount.value))
            .collect::<Result<_, _>>()?,
    };
    items.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(ResourceSpec(items))
}
