//! Time, resources, attributes and ids, with their Mesos spellings.

mod attributes;
mod catalog;
mod distribution;
mod id_map;
mod ids;
mod order;
mod ports;
mod random;
mod resource_spec;
mod resources;
mod scalar;
pub mod text;
mod time;
mod version;

pub use attributes::{AttributeValue, Attributes};
pub use catalog::{Catalog, check_role_name};
pub use distribution::Distribution;
pub use id_map::IdMap;
pub use ids::{AgentId, ExecutorId, FrameworkId, OfferId, RoleId, SchedulerId, TaskId};
pub use order::{Order, distinct};
pub use ports::Ports;
pub use random::{Rng, stable_hash};
pub use resource_spec::{ResourceItem, ResourceSpec, parse_megabytes};
pub use resources::{ResourceRequest, ResourceSet, Resources, Shortfall};
pub use scalar::{Quantities, ResourceKind, Scalar};
pub use time::{Duration, Time};
pub use version::Version;
