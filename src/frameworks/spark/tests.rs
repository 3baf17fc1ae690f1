//! The Spark driver as a whole. The backend alone is checked against recordings, in
//! `tests/recordings`.

use crate::frameworks::SchedulerEvent;
use crate::frameworks::tests::harness::{Harness, Sent, at_secs, refuse_secs};
use crate::protocol::{DeclineReason, KillReason, TaskState};
use crate::units::{ResourceKind, Scalar};

/// Dynamic allocation of at most one executor, which has 4 slots.
const DYNAMIC: &str = r#"
    leave_when_done = false
    conf."spark.executor.cores" = 4
    conf."spark.dynamicAllocation.enabled" = true
    conf."spark.dynamicAllocation.maxExecutors" = 1
"#;

/// A Spark 2.3 driver whose one job is 8 tasks of 10 s, on agents of 16 cores.
fn spark(settings: &str) -> Harness {
    Harness::subscribed(&format!(
        r#"
        agents.a.resources = "cpus:16;mem:65536"
        agents.b.resources = "cpus:16;mem:65536"
        agents.c.resources = "cpus:16;mem:65536"
        [frameworks.spark]
        kind = "spark"
        version = "2.3"
        work.job = {{ tasks = 8, duration = 10 }}
        {settings}
        "#
    ))
}

#[test]
fn executors_with_no_size_take_all_they_can_up_to_the_maximum_of_cores() {
    let mut spark = spark(r#"conf."spark.cores.max" = 24"#);
    spark.offer(&["a", "b", "c"]);
    let expected = [
        Sent::accept(0, &[0], None),
        Sent::accept(1, &[1], None),
        Sent::decline(2, refuse_secs(120)),
    ];
    assert_eq!(spark.take_calls(), expected);
    let cores = [0, 1].map(|task| spark.task(task).shape.resources.amount(ResourceKind::CPUS));
    assert_eq!(cores, [16, 8].map(Scalar::whole));
}

#[test]
fn it_exits_when_its_last_job_is_done() {
    let mut spark = spark(
        r#"
        leave_when_done = true
        conf = { "spark.cores.max" = 4, "spark.executor.cores" = 4 }
        "#,
    );
    spark.submit("job");
    spark.offer(&["a"]);
    spark.take_calls();
    spark.connect_worker(0);

    // Eight tasks in four slots make two waves of 10 s.
    spark.run_until_secs(100);
    assert_eq!(spark.take_timed_calls(), [(at_secs(20), Sent::Exit)]);
}

#[test]
fn two_failures_bar_an_agent_until_they_expire() {
    let mut spark = spark("agent_failure_expiry = 30");
    for task in [0, 1] {
        spark.offer(&["a"]);
        spark.update(task, TaskState::Failed);
        assert_eq!(
            spark.take_calls(),
            [Sent::accept(task, &[task], None), Sent::Revive]
        );
    }
    spark.run_until_secs(29);
    spark.offer(&["a"]);
    assert_eq!(spark.last_reason(), DeclineReason::AgentBarred);
    assert_eq!(spark.status().barred_agents, 1);

    spark.run_until_secs(30);
    assert_eq!(spark.status().barred_agents, 0);
}

#[test]
fn dynamic_allocation_wants_no_executor_before_the_backlog_timeout() {
    let mut spark = spark(DYNAMIC);
    spark.submit("job");
    spark.offer(&["a"]);
    assert_eq!(spark.take_calls(), [Sent::decline(0, None)]);

    spark.run_until_secs(1);
    spark.offer(&["a"]);
    assert_eq!(spark.take_calls(), [Sent::accept(1, &[0], None)]);
}

#[test]
fn a_killed_executor_keeps_its_place_until_a_terminal_update() {
    let mut spark = spark(DYNAMIC);
    spark.submit("job");
    spark.run_until_secs(1);
    spark.offer(&["a"]);
    spark.take_calls();
    spark.connect_worker(0);

    // The two waves end at 21 s, and the idle timeout is 60 s.
    spark.run_until_secs(100);
    let kill = Sent::Kill {
        task: 0,
        reason: KillReason::DynamicAllocation,
    };
    assert_eq!(spark.take_timed_calls(), [(at_secs(81), kill)]);

    spark.deliver(SchedulerEvent::WorkerGone(spark.task(0).id));
    spark.submit("job");
    spark.run_until_secs(200);
    spark.offer(&["a"]);
    assert_eq!(spark.take_calls(), [Sent::decline(1, None)]);
    assert_eq!(
        spark.last_reason(),
        DeclineReason::ExecutorsAtLimit {
            counted: 1,
            limit: 1
        }
    );

    spark.update(0, TaskState::Killed);
    spark.offer(&["a"]);
    assert_eq!(
        spark.take_calls(),
        [Sent::Revive, Sent::accept(2, &[1], None)]
    );
}
