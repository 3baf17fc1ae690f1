//! The smallest values of the simulation: time, resources, attributes, ids and random draws.
//!
//! Everything else is built on this folder, and it uses nothing of ours. Start with [`Time`] and
//! [`Duration`], and then [`Resources`], which is what an agent has, an offer holds and a task
//! uses. [`Catalog`] keeps the names of resources and roles, so that the rest can work with small
//! numbers.
//!
//! A run must give the same result natively and in WebAssembly, and these types see to that:
//!
//! - Time is whole nanoseconds, and a [`Scalar`] is whole thousandths, so sums are exact.
//! - The maps are iterated in order of id, so no hash order can reach a result. [`SerialMap`] is
//!   for ids that are handed out in sequence, [`TaskMap`] for tasks, and [`IdMap`] for the rest.
//! - An [`Rng`] is keyed by a seed, a name and a purpose, and its mathematics comes from `libm`.
//!
//! Each type reads and prints the spelling that Mesos uses, such as `30secs`, `rack:r1` and
//! `cpus(ads):8;ports:[31000-32000]`. The [`text`] module has the wording that sentences share.

mod attributes;
mod catalog;
mod distribution;
mod id_map;
mod ids;
mod order;
mod pairs;
mod ports;
mod quantities;
mod random;
mod resource_spec;
mod resources;
mod scalar;
mod serial_map;
mod task_map;
pub mod text;
mod time;
mod version;

pub use attributes::{AttributeValue, Attributes};
pub use catalog::{Catalog, check_role_name};
pub use distribution::Distribution;
pub use id_map::IdMap;
pub use ids::{
    AgentId, ExecutorId, FrameworkId, JobId, OfferId, Owner, RoleId, SchedulerId, TaskId,
    WorkloadId, WorkloadIndex,
};
pub use order::{Order, distinct};
pub use pairs::{split_pairs, split_reservation};
pub use ports::Ports;
pub use quantities::Quantities;
pub use random::{Rng, stable_hash};
pub use resource_spec::{ResourceItem, ResourceSpec, parse_megabytes};
pub use resources::{ResourceRequest, ResourceSet, Resources, Shortfall};
pub use scalar::{ResourceKind, Scalar};
pub use serial_map::SerialMap;
pub use task_map::TaskMap;
pub use time::{Duration, Time};
pub use version::Version;
