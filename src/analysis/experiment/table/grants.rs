//! Table 1 of Ghodsi and others, "Dominant Resource Fairness" (NSDI 2011), for any small run.

use super::Table;
use crate::analysis::observe::grants::{GrantLog, LoggedGrant};
use crate::scenario::Scenario;
use crate::units::text::{decimal, join};
use crate::units::{Quantities, ResourceKind, Scalar, Time};

const MEGABYTES_IN_A_GIGABYTE: f64 = 1024.0;

impl Table {
    /// A row for each grant up to `until`. Shares are fractions of the cluster at that time, and
    /// are given for the resources that some framework uses.
    pub fn from_grants(log: &GrantLog, until: Time, scenario: &Scenario) -> Self {
        let is_used = |kind: &ResourceKind| {
            let mut all_used = log.grants.iter().flat_map(|grant| &grant.used);
            all_used.any(|used| !used.get(*kind).is_zero())
        };
        let kinds: Vec<ResourceKind> = scenario.catalog.kinds().filter(is_used).collect();
        let kind_names = join(
            kinds.iter().map(|&kind| scenario.catalog.kind_name(kind)),
            ", ",
        );

        let mut headings = vec!["Grant".to_owned(), "Time".into(), "To".into()];
        for framework in &scenario.frameworks {
            headings.push(format!("Shares of {} ({kind_names})", framework.name));
            headings.push(format!("Dominant share of {}", framework.name));
        }
        headings.push(format!("In use ({kind_names})"));
        headings.push("Went to the lowest share".into());

        let grants = log
            .grants
            .iter()
            .take_while(|grant| grant.at <= until)
            .zip(1..);
        let rows = grants.map(|(grant, number)| row(grant, number, &kinds, scenario));
        Self {
            headings,
            rows: rows.collect(),
        }
    }
}

fn row(
    grant: &LoggedGrant,
    number: u64,
    kinds: &[ResourceKind],
    scenario: &Scenario,
) -> Vec<String> {
    let shares = |used: &Quantities| {
        let fractions = kinds
            .iter()
            .map(|&kind| fraction(kind, used.get(kind), grant.total.get(kind)));
        format!("⟨{}⟩", join(fractions, ", "))
    };
    let mut row = vec![
        number.to_string(),
        grant.at.clock(3),
        scenario.framework(grant.scheduler).name.clone(),
    ];
    let mut all_used = Quantities::default();
    for used in &grant.used {
        row.push(shares(used));
        row.push(dominant_share(used, &grant.total));
        all_used += used;
    }
    row.push(shares(&all_used));
    row.push(if grant.was_lowest { "yes" } else { "no" }.into());
    row
}

/// Such as `4/18`. It is not reduced, so that it shows the amounts. Sizes are in gigabytes if both
/// are whole numbers of them.
fn fraction(kind: ResourceKind, part: Scalar, whole: Scalar) -> String {
    let amounts = [part.as_f64(), whole.as_f64()];
    let is_size = matches!(kind, ResourceKind::MEM | ResourceKind::DISK);
    let in_gigabytes = is_size
        && amounts
            .iter()
            .all(|amount| amount % MEGABYTES_IN_A_GIGABYTE == 0.0);
    let unit = if in_gigabytes {
        MEGABYTES_IN_A_GIGABYTE
    } else {
        1.0
    };
    join(amounts.map(|amount| decimal(amount / unit, 3)), "/")
}

/// The largest share in its lowest terms, such as `2/3`.
fn dominant_share(used: &Quantities, total: &Quantities) -> String {
    let largest = used
        .shares(total)
        .max_by(|(_, left), (_, right)| left.total_cmp(right));
    let Some((kind, _)) = largest.filter(|(_, share)| *share > 0.0) else {
        return "0".into();
    };
    let part = used.get(kind).thousandths();
    let whole = total.get(kind).thousandths();
    let divisor = greatest_common_divisor(part, whole);
    match whole / divisor {
        1 => (part / divisor).to_string(),
        denominator => format!("{}/{denominator}", part / divisor),
    }
}

fn greatest_common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 {
        left
    } else {
        greatest_common_divisor(right, left % right)
    }
}
