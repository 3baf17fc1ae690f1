use crate::model::{AllocatorConfig, Costs, MasterConfig, RateLimit};
use crate::scenario::check::{Record, check};
use crate::scenario::settings::{Context, MASTER};
use crate::scenario::{Node, Path, Problems, Span};
use crate::units::text::suggest;
use crate::units::{Catalog, ResourceKind, ResourceSpec};

pub fn rules(master: &Record) -> MasterConfig {
    let own = |entry: &Record| RateLimit {
        principal: Some(entry.name().into()),
        qps: entry.get("qps"),
        capacity: entry.get("capacity"),
    };
    let shared = RateLimit {
        principal: None,
        qps: master.get("aggregate_default_qps"),
        capacity: master.get("aggregate_default_capacity"),
    };
    MasterConfig {
        version: master.get("version"),
        offer_timeout: master.get("offer_timeout"),
        supports_suppress: master.get("supports_suppress"),
        merge_triggered_runs: master.get("merge_triggered_runs"),
        updates_carry_latest_state: master.get("updates_carry_latest_state"),
        sends_task_error: master.get("sends_task_error"),
        kill_reconciles: master.get("kill_reconciles"),
        sends_task_starting: master.get("sends_task_starting"),
        implicit_reconciliation: master.get("implicit_reconciliation"),
        reconciles_to_gone: master.get("reconciles_to_gone"),
        killed_tasks_may_finish: master.get("killed_tasks_may_finish"),
        role_change_starts_run: master.get("role_change_starts_run"),
        returning_agents: master.get("returning_agents"),
        ping_timeout: master.get("agent_ping_timeout"),
        max_ping_timeouts: master.get("max_agent_ping_timeouts"),
        agent_removal_rate_limit: master.get("agent_removal_rate_limit"),
        agent_reregister_timeout: master.get("agent_reregister_timeout"),
        zk_session_timeout: master.get("zk_session_timeout"),
        failover_time: master.get("failover_time"),
        mailbox_limit: master.get("mailbox_limit"),
        rate_limits: master
            .records("rate_limits")
            .iter()
            .map(own)
            .chain(shared.qps.map(|_| shared.clone()))
            .collect(),
    }
}

/// The catalog must already hold the agents' resources.
pub fn allocator(
    master: &Record,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> AllocatorConfig {
    let mut known = |key: &str, name: &str| {
        let kind = catalog.find_kind(name);
        if kind.is_none() {
            let suggestion = suggest(name, catalog.kinds().map(|kind| catalog.kind_name(kind)));
            master.error(
                key,
                format!("No agent has a scalar resource named `{name}`.{suggestion}"),
                problems,
            );
        }
        kind
    };
    let excluded = "fair_sharing_excluded_resource_names";
    AllocatorConfig {
        interval: master.get("allocation_interval"),
        role_sorter: master.get("role_sorter"),
        framework_sorter: master.get("framework_sorter"),
        fairness_resource: known(
            "fairness_resource",
            &master.get::<String>("fairness_resource"),
        )
        .unwrap_or(ResourceKind::CPUS),
        excluded_from_shares: master
            .get::<Vec<String>>(excluded)
            .iter()
            .filter_map(|name| known(excluded, name))
            .collect(),
        agent_order: master.get("agent_order"),
        minimum_offers: master
            .get::<Vec<ResourceSpec>>("min_allocatable_resources")
            .iter()
            .map(|spec| catalog.quantities(spec))
            .collect(),
        filter_gpu_resources: master.get("filter_gpu_resources"),
        allocation_loop: master.get("allocation_loop"),
        tie_break: master.get("tie_break"),
        count_rises: master.get("count_rises"),
        count_reset: master.get("count_reset"),
        framework_share_of: master.get("framework_share_of"),
        reservations_in_shares: master.get("reservations_in_shares"),
        filter_lasts_an_interval: master.get("filter_lasts_an_interval"),
        longest_filter: master.get("longest_filter"),
        nested_roles: master.get("nested_roles"),
        quota_stage: master.get("quota_stage"),
        quota_role_in_stage_two: master.get("quota_role_in_stage_two"),
        headroom: master.get("headroom"),
    }
}

/// The rules of a master with no setting but, perhaps, its version.
pub fn allocator_defaults(version: Option<&str>) -> AllocatorConfig {
    let mut table = Node::table(Span::Nowhere);
    if let Some(version) = version {
        table.put("version", Node::text(version));
    }
    let problems = &mut Problems::default();
    let record = check(
        &MASTER,
        &table,
        Path::default(),
        Context::of_file(&table),
        problems,
    );
    allocator(&record, &mut Catalog::default(), problems)
}

pub fn costs(costs: &Record) -> Costs {
    Costs {
        network_delay: costs.get("network_delay"),
        master_message: costs.get("master_message"),
        master_per_item: costs.get("master_per_item"),
        master_subscribe: costs.get("master_subscribe"),
        allocator_call: costs.get("allocator_call"),
        allocation_run: costs.get("allocation_run"),
        allocation_per_agent: costs.get("allocation_per_agent"),
        agent_message: costs.get("agent_message"),
        executor_start: costs.get("executor_start"),
        task_kill: costs.get("task_kill"),
    }
}
