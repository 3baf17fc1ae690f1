//! What one instance of an app or a pod needs. Whatever it leaves out has Marathon's default.

use serde::Deserialize;
use serde_json::Value;

use super::pod;
use super::schema::{Item, Volume, items};
use crate::import::json::Number;
use crate::import::size::{DefaultSize, Size};
use crate::units::{Ports, ResourceRequest};

const APP_DEFAULTS: DefaultSize = DefaultSize {
    cpus: 1.0,
    mem: 128.0,
    disk: 0.0,
};
const DEFAULT_PORTS: usize = 1;

impl Item {
    /// All that it needs but for its volumes. A pod's need includes its executor's.
    pub fn need(&self) -> ResourceRequest {
        let scalars = match &self.containers {
            Some(containers) => {
                let mut total = pod::executor_of(self);
                for container in containers {
                    total += &container.need();
                }
                total
            }
            None => Size {
                cpus: self.cpus,
                mem: self.mem,
                disk: self.disk,
                gpus: self.gpus,
            }
            .or(APP_DEFAULTS),
        };
        let host_ports = self.host_ports();
        let mut fixed_ports = Ports::default();
        for &port in host_ports.iter().filter(|port| **port > 0) {
            fixed_ports += &Ports::range(port, port);
        }
        let any_ports = host_ports.iter().filter(|port| **port == 0).count() as u64;
        ResourceRequest {
            scalars,
            ports: any_ports + fixed_ports.count(),
            fixed_ports,
        }
    }

    pub fn all_volumes(&self) -> &[Volume] {
        self.container
            .as_ref()
            .map_or(&[], |container| items(&container.volumes))
    }

    /// The size of all its persistent volumes.
    pub fn persistent_megabytes(&self) -> f64 {
        let persistent = self
            .all_volumes()
            .iter()
            .filter_map(|volume| volume.persistent.as_ref());
        persistent.map(|volume| volume.size.0).sum()
    }

    /// The ports of its host that it takes. Port 0 stands for any that is free. This follows
    /// `PortsMatcher.scala`.
    fn host_ports(&self) -> Vec<u32> {
        let number = |written: &Value| {
            Number::deserialize(written)
                .ok()
                .map(|number| number.0 as u32)
        };
        if let Some(mappings) = self.port_mappings() {
            // On a bridge, a mapping with no host port gets one all the same.
            let default = if self.has_own_address() {
                None
            } else {
                Some(0)
            };
            return mappings
                .iter()
                .filter_map(|mapping| number(&mapping["hostPort"]).or(default))
                .collect();
        }
        let written: Vec<&Value> = match (&self.port_definitions, &self.ports) {
            _ if self.has_own_address() => Vec::new(),
            (Some(definitions), _) => definitions
                .iter()
                .map(|definition| &definition["port"])
                .collect(),
            (None, Some(ports)) => ports.iter().collect(),
            (None, None) => return vec![0; DEFAULT_PORTS],
        };
        // Without `requirePorts`, these numbers are service ports.
        let is_required = self.require_ports == Some(true);
        written
            .into_iter()
            .map(|port| number(port).filter(|_| is_required).unwrap_or(0))
            .collect()
    }

    /// Whether it is on a container network, where it needs no port of its host to be reached.
    fn has_own_address(&self) -> bool {
        let docker = self
            .container
            .as_ref()
            .and_then(|container| container.docker.as_ref());
        let is_container_network = |network: &Value| {
            network["mode"]
                .as_str()
                .is_none_or(|mode| mode == "container")
        };
        match docker.and_then(|docker| docker.network.as_deref()) {
            Some("USER") => true,
            Some("BRIDGE") => false,
            _ => {
                self.ip_address.is_some() || items(&self.networks).iter().any(is_container_network)
            }
        }
    }

    /// The container's port mappings, if they are what decides its ports.
    fn port_mappings(&self) -> Option<&[Value]> {
        let container = self.container.as_ref()?;
        let own = container.port_mappings.as_deref();
        let of_docker = container
            .docker
            .as_ref()
            .and_then(|docker| docker.port_mappings.as_deref());
        for mappings in [own, of_docker] {
            if mappings.is_some_and(|mappings| !mappings.is_empty()) {
                return mappings;
            }
        }
        // Marathon lists empty mappings for an app on the host's network, which has definitions.
        if self.port_definitions.is_some() || self.ports.is_some() {
            return None;
        }
        own.or(of_docker)
    }
}
