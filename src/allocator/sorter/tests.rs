//! The sorter moves only the clients that have changed. These tests hold that to a full sort.

use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, Strategy, any, prop_assert_eq, prop_oneof, proptest};

use super::{Counting, Leaf, Sorter};
use crate::model::{AllocatorConfig, SorterKind, TieBreak};
use crate::units::{Quantities, ResourceKind, Rng, Scalar};

/// A client is a position here. Some are under others, so that virtual leaves come and go.
const PATHS: [&str; 7] = ["a", "a/x", "a/x/deep", "a/y", "b", "b/x", "c"];

/// Powers of two keep every share exact, so that equal shares really tie.
const TOTAL_CPUS: u64 = 64;
const TOTAL_MEM: u64 = 128;

#[derive(Clone, Debug)]
enum Change {
    /// Adds the client, or removes it if it is there.
    Toggle,
    Allocate {
        cpus: u64,
        mem: u64,
    },
    ReleaseAll,
    SetActive(bool),
    ResetCount,
    SetWeight(f64),
}

/// Batches of changes, each to one client. The sorter sorts after each batch.
fn batches() -> impl Strategy<Value = Vec<Vec<(usize, Change)>>> {
    let unit = || any::<()>();
    let change = prop_oneof![
        1 => unit().prop_map(|()| Change::Toggle),
        12 => (0..3u64, 0..5u64).prop_map(|(cpus, mem)| Change::Allocate { cpus, mem }),
        3 => unit().prop_map(|()| Change::ReleaseAll),
        3 => any::<bool>().prop_map(Change::SetActive),
        1 => unit().prop_map(|()| Change::ResetCount),
        1 => (0..4).prop_map(|power| Change::SetWeight(f64::from(1 << power) / 2.0)),
    ];
    vec(vec((0..PATHS.len(), change), 1..4), 1..60)
}

fn quantities(cpus: u64, mem: u64) -> Quantities {
    let mut quantities = Quantities::default();
    quantities.set(ResourceKind::CPUS, Scalar::whole(cpus));
    quantities.set(ResourceKind::MEM, Scalar::whole(mem));
    quantities
}

/// A plain record of one client, kept beside the sorter.
#[derive(Clone, Copy)]
struct Client {
    leaf: Leaf,
    cpus: u64,
    mem: u64,
    count: u64,
    is_active: bool,
}

struct Harness {
    sorter: Sorter<usize>,
    clients: [Option<Client>; PATHS.len()],
    weights: [f64; PATHS.len()],
}

impl Harness {
    /// Starts with every client in the sorter.
    fn new(config: &AllocatorConfig) -> Self {
        let mut sorter = Sorter::for_roles(config, Rng::new(0, "test", "order"));
        sorter.set_total(&quantities(TOTAL_CPUS, TOTAL_MEM));
        let mut harness = Self {
            sorter,
            clients: [None; PATHS.len()],
            weights: [1.0; PATHS.len()],
        };
        for index in 0..PATHS.len() {
            harness.apply(index, &Change::Toggle);
        }
        harness
    }

    fn apply(&mut self, index: usize, change: &Change) {
        let sorter = &mut self.sorter;
        match (change, &mut self.clients[index]) {
            (&Change::SetWeight(weight), _) => {
                sorter.set_weight(PATHS[index], weight);
                self.weights[index] = weight;
            }
            (Change::Toggle, None) => {
                self.clients[index] = Some(Client {
                    leaf: sorter.add(PATHS[index], index),
                    cpus: 0,
                    mem: 0,
                    count: 0,
                    is_active: true,
                });
            }
            (_, None) => {}
            (Change::Toggle, Some(client)) => {
                sorter.remove(client.leaf);
                self.clients[index] = None;
            }
            (&Change::Allocate { cpus, mem }, Some(client)) => {
                sorter.allocated(client.leaf, &quantities(cpus, mem), Counting::NewAllocation);
                client.cpus += cpus;
                client.mem += mem;
                client.count += 1;
            }
            (Change::ReleaseAll, Some(client)) => {
                sorter.unallocated(client.leaf, &quantities(client.cpus, client.mem));
                client.cpus = 0;
                client.mem = 0;
            }
            (&Change::SetActive(is_active), Some(client)) => {
                sorter.set_active(client.leaf, is_active);
                client.is_active = is_active;
            }
            (Change::ResetCount, Some(client)) => {
                sorter.reset_count(client.leaf);
                client.count = 0;
            }
        }
    }

    /// Sorts the sorter itself, so that its next sort has only the later changes to go on.
    fn sorted(&mut self) -> Vec<usize> {
        self.sorter.sort();
        self.sorter.preview()
    }

    fn active_clients(&self) -> Vec<usize> {
        let is_active = |&index: &usize| self.clients[index].is_some_and(|client| client.is_active);
        (0..PATHS.len()).filter(is_active).collect()
    }

    /// The order that the definition of DRF gives when there is no tree.
    fn flat_order_by_definition(&self, tie_break: TieBreak) -> Vec<usize> {
        let key = |index: usize| {
            let client = self.clients[index].expect("only active clients are sorted");
            let cpu_share = client.cpus as f64 / TOTAL_CPUS as f64;
            let mem_share = client.mem as f64 / TOTAL_MEM as f64;
            let count = match tie_break {
                TieBreak::Count => client.count,
                TieBreak::Name => 0,
            };
            (
                cpu_share.max(mem_share) / self.weights[index],
                count,
                PATHS[index],
            )
        };
        let mut order = self.active_clients();
        order.sort_by(|&left, &right| key(left).partial_cmp(&key(right)).unwrap());
        order
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_flat_sorter_gives_the_order_that_drf_defines(batches in batches(), by_count: bool) {
        let mut config = AllocatorConfig::default();
        config.nested_roles = false;
        config.tie_break = if by_count { TieBreak::Count } else { TieBreak::Name };
        let mut harness = Harness::new(&config);
        for batch in &batches {
            for (client, change) in batch {
                harness.apply(*client, change);
            }
            prop_assert_eq!(harness.sorted(), harness.flat_order_by_definition(config.tie_break));
        }
    }

    #[test]
    fn moving_the_changed_nodes_equals_a_full_sort(batches in batches(), kind in 0..3usize) {
        let mut config = AllocatorConfig::default();
        config.role_sorter = [SorterKind::Drf, SorterKind::Asset, SorterKind::SingleResource][kind];
        let mut harness = Harness::new(&config);
        for batch in &batches {
            for (client, change) in batch {
                harness.apply(*client, change);
            }
            let mut fully_sorted = harness.sorter.clone();
            fully_sorted.needs_full_sort = true;
            let mut order = harness.sorted();
            prop_assert_eq!(&order, &fully_sorted.preview());

            order.sort();
            prop_assert_eq!(order, harness.active_clients());
        }
    }
}

#[test]
fn a_subrole_waits_for_its_parents_turn() {
    let mut harness = Harness::new(&AllocatorConfig::default());
    let client = |path| PATHS.iter().position(|&other| other == path).unwrap();
    for (path, cpus) in [("a/x", 3), ("b", 2), ("c", 1)] {
        harness.apply(client(path), &Change::Allocate { cpus, mem: 0 });
    }
    // At the top, c has 1 CPU, b has 2 and a has 3. So a/y, which has none, comes after both.
    let order: Vec<&str> = harness.sorted().iter().map(|&index| PATHS[index]).collect();
    assert_eq!(order, ["c", "b/x", "b", "a", "a/y", "a/x/deep", "a/x"]);
}
