//! Mesos's `Resource` message as JSON, which the v1 API, `/quota` and newer logs all use.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::json::Number;
use crate::units::ResourceItem;
use crate::units::text::join;

/// An amount of one resource, with its reservation.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    pub name: String,
    scalar: Option<Wrapped<Number>>,
    ranges: Option<Ranges>,
    /// Its amount, if it comes from a log that prints resources as text.
    #[serde(skip)]
    printed: Option<String>,
    /// Before Mesos 1.4, this and `reservation` say all there is about its reservation.
    role: Option<String>,
    reservation: Option<IgnoredAny>,
    /// Each refines the one before it.
    reservations: Vec<Reservation>,
    disk: Value,
    revocable: Option<IgnoredAny>,
}

/// A message whose one field is `value`, as ids and scalars are.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Wrapped<T> {
    pub value: T,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ranges {
    range: Vec<Range>,
}

#[derive(Clone, Debug, Deserialize)]
struct Range {
    begin: Number,
    end: Number,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Reservation {
    #[serde(rename = "type")]
    kind: String,
    role: String,
}

impl Ranges {
    /// Spells them as `[1-5, 8-8]`.
    pub fn to_text(&self) -> String {
        let ranges = self
            .range
            .iter()
            .map(|range| format!("{}-{}", range.begin.0, range.end.0));
        format!("[{}]", join(ranges, ", "))
    }
}

impl Resource {
    pub fn from_text(name: &str, amount: &str, role: Option<&str>) -> Self {
        Self {
            name: name.into(),
            printed: Some(amount.into()),
            role: role.map(str::to_owned),
            ..Self::default()
        }
    }

    /// Its amount without its reservation, unless it is of a kind that is not modelled.
    pub fn item(&self) -> Option<ResourceItem> {
        let value = match (&self.scalar, &self.ranges) {
            _ if self.revocable.is_some() => return None,
            (Some(scalar), _) => scalar.value.0.to_string(),
            (None, Some(ranges)) => ranges.to_text(),
            (None, None) => self.printed.clone()?,
        };
        ResourceItem::parse(&self.name, &value).ok()
    }

    pub fn reserved_for(&self) -> Option<&str> {
        let refined = self
            .reservations
            .last()
            .map(|reservation| reservation.role.as_str());
        refined.or(self.role.as_deref()).filter(|role| *role != "*")
    }

    /// Whether it would be unreserved but for an operation that was sent to the master.
    pub fn is_dynamic(&self) -> bool {
        match self.reservations.first() {
            Some(reservation) => reservation.kind == "DYNAMIC",
            None => self.reservation.is_some(),
        }
    }

    pub fn is_volume(&self) -> bool {
        !self.disk["persistence"].is_null()
    }
}
