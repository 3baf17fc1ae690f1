//! Scripted frameworks: their errors, their limits, and what is said of their work.

use crate::{Ran, assert_contains, command_with_input, finding_kinds};

/// The script's first line is line 9.
fn scenario(script: &str) -> String {
    format!(
        "duration = '5mins'\n\
         agents.a = {{ count = 2, resources = 'cpus:4;mem:4GB;licences:2', attributes = 'rack:r1' }}\n\n\
         [frameworks.mine]\nkind = 'script'\nstart = 2\n\
         work.etl = {{ tasks = 3, resources = 'cpus:1.5;mem:1GB', duration = 'uniform(10s, 30s)' }}\n\
         script = '''\n{script}\n'''\n"
    )
}

fn in_callback(body: &str) -> String {
    scenario(&format!("fn on_offers(offers, queue) {{\n{body}\n}}"))
}

#[track_caller]
fn failure(text: &str) -> String {
    let Ran { status, out, err } = command_with_input("run - --json", text);
    assert_eq!(status, 2, "{err}");
    let run: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!(run["completed"], false);
    err
}

fn printed(text: &str) -> Vec<String> {
    let log = command_with_input("run - --log-of frameworks.mine --set duration=3", text).ok();
    log.lines()
        .filter_map(|line| Some(line.split_once(" PRINT ")?.1.into()))
        .collect()
}

#[test]
fn an_error_names_its_line_in_the_file_and_its_cause() {
    let cases = [
        ("let x = ;", "Unexpected ';'"),
        (
            "lanch(queue[0], offers[0]);",
            "Did you mean `launch(task, offer)`?",
        ),
        (
            "launch(offers[0], queue[0]);",
            "There is no `launch(offer, task)`.",
        ),
        (
            "for task in queue { launch(task, offers[0]); }",
            "it needs 1.5 CPUs and the offer has 1 CPU left",
        ),
        (
            "launch(queue[0], offers[0]); launch(queue[0], offers[1]);",
            "it is no longer waiting",
        ),
        ("decline(offers[0], -1);", "needs a number of seconds"),
        (
            "print(offers[0].cpu);",
            "An offer has no `cpu`. Did you mean `cpus`?",
        ),
        ("this.count += 1;", "a value that is empty"),
        ("queue.sort(|a, b| a.name);", "must return a number"),
        ("print(queue[7]);", "out of bounds"),
        ("throw \"no\\x1b[2J\";", "No [2J."),
    ];
    for (line, words) in cases {
        let error = failure(&in_callback(line));
        assert_contains(&error, "the script of `mine` failed at line 10.");
        assert_contains(&error, words);
    }
    assert_contains(
        &failure(&in_callback("\n1 / 0;").replace('\n', "\r\n")),
        "at line 11.",
    );
}

#[test]
fn a_callback_that_would_never_be_called_is_an_error() {
    assert_contains(
        &failure(&scenario("")),
        "It has no `fn on_offers(offers, queue)`",
    );
    let misspelt = scenario("fn on_offers(offers, queue) {}\nfn on_updates(task, state) {}");
    assert_contains(
        &failure(&misspelt),
        "line 10. This function would never be called",
    );
    assert_contains(
        &failure(&scenario("fn on_offers(offers) {}")),
        "`fn on_offers(offers, queue)`",
    );
    assert_contains(
        &command_with_input("check -", scenario("fn (")).refused(),
        "at line 9",
    );
}

#[test]
fn every_limit_stops_the_run() {
    let cases = [
        ("loop {}", "2,000,000 operations in one callback"),
        (
            "loop { try { loop {} } catch {} }",
            "operations in one callback",
        ),
        (
            "queue.sort(|a, b| { loop {} });",
            "operations in one callback",
        ),
        ("on_offers(offers, queue);", "more than 32 deep"),
        (
            "let text = \"x\"; loop { text += text; }",
            "100,000 bytes of text",
        ),
        ("let list = [1]; loop { list += list; }", "10,000 items"),
        (
            "let text = \"\"; text.pad(9000, 'x'); loop { print(text); }",
            "printed more than 1,000,000 bytes",
        ),
        (
            "for i in 0..2000 { after(1, i); }",
            "more than 1,000 timers",
        ),
        (
            "let a = []; let f = || a; a = [f]; this.f = f;",
            "nested more than 32 deep",
        ),
        (
            "let a = []; a.pad(9000, \"text\"); loop { let b = a; }",
            "more than a second",
        ),
        ("let a = []; loop { a = [a]; }", "nested more than 32 deep"),
        ("sleep(100);", "cannot sleep"),
        ("eval(\"1\");", "eval"),
        ("import \"secrets\" as s;", "import"),
        ("timestamp();", "There is no `timestamp()`"),
    ];
    for (line, words) in cases {
        assert_contains(&failure(&in_callback(line)), words);
    }
    let steady = format!(
        "max_script_operations = 50000\n{}",
        in_callback("for i in 0..2000 {}")
    );
    assert_contains(&failure(&steady), "`max_script_operations`");
    // Which limit these meet first depends on the machine. They must not overflow the stack.
    failure(&in_callback("let a = []; loop { a = [a]; }"));
    failure(&in_callback("let f = || 1; loop { let g = f; f = || g; }"));
}

#[test]
fn a_script_sees_offers_and_tasks_as_they_stand() {
    let script = "const HALF = 0.5;\n\
        fn half(x) { x * HALF }\n\
        fn on_job(job) { print(`${job.id} has ${job.tasks}`); }\n\
        fn on_offers(offers, queue) {\n\
          let offer = offers[0]; let task = queue[2];\n\
          print(`${offer.cpus} ${offer.mem} ${offer.licences} ${offer.attributes.rack}`);\n\
          launch(task, offer);\n\
          print(`${offer.cpus} ${offer.fits(task)} ${waiting_tasks().len()} ${half(task.cpus)}`);\n\
          print(`${task.name}|${task.job}|${task.number}|${task.estimate}|${task.gpus}`);\n\
          let sizes = [1.5, 1.25, 1.75]; sizes.sort(|a, b| a - b); print(sizes);\n\
          suppress();\n\
        }";
    let expected = [
        "etl 1 has 3",
        "4.0 4096.0 2.0 r1",
        "2.5 false 2 0.75",
        "etl|etl 1|3|20|0.0",
        "[1.25, 1.5, 1.75]",
    ];
    assert_eq!(printed(&scenario(script)), expected);
}

#[test]
fn work_that_a_script_passes_over_is_explained_and_found() {
    let run = command_with_input("run - --json", in_callback("")).json();
    assert_eq!(run["waiting"][0]["cause"], "own-policy");
    let detail = run["waiting"][0]["detail"].as_str().unwrap();
    assert_contains(
        detail,
        "the script of mine was offered room for it on 2 agents, and chose not to launch it",
    );
    assert_contains(
        &command_with_input("advise -", in_callback("")).ok(),
        "chose not to launch",
    );

    let hoarder = scenario(include_str!("../../static/scripts/hoarder.rhai"))
        + "[frameworks.other]\nkind = 'custom'\nstart = 60\nwork.w.tasks = 2\n";
    let run = command_with_input("run - --json", hoarder).json();
    assert_eq!(finding_kinds(&run), ["hoarding", "starvation"]);
    assert_eq!(run["waiting"][0]["cause"], "held-offers");
}

#[test]
fn a_gang_must_be_launched_whole() {
    let gang =
        in_callback("launch(queue[0], offers[0]);").replace("tasks = 3", "tasks = 3, gang = true");
    assert_contains(&failure(&gang), "its 3 tasks must be launched together");
}

#[test]
fn decisions_by_hand_replay_and_an_impossible_one_is_an_error() {
    let played = |decisions: &str| {
        scenario("fn on_offers(offers, queue) {}")
            + &format!("decisions = [{{ do = 'take-over', at = 0 }}, {decisions}]")
    };
    let open = command_with_input("run - --json", played("{ do = 'decline' }"));
    assert_contains(&open.err, "is waiting for decision 3");
    assert_eq!(open.json()["completed"], false);
    let absent = played("{ do = 'launch', work = 'etl', on = 'z' }");
    assert_contains(
        &failure(&absent),
        "decision 2 of `mine` cannot be carried out. It launches a task on `z`",
    );
    let timed = command_with_input("run -", played("{ do = 'decline', at = 3 }")).refused();
    assert_contains(&timed, "has no time of its own");
}

#[test]
fn the_manual_states_the_limits_that_the_errors_do() {
    let manual = include_str!("../../docs/scripts.md");
    for figure in [
        "2,000,000",
        "20,000,000",
        "| 32 ",
        "10,000 items",
        "100,000 bytes",
        "1,000,000 bytes",
        "| 1,000 ",
    ] {
        assert_contains(manual, figure);
    }
}

#[test]
fn a_limit_names_the_same_line_as_any_other_mistake_there() {
    let place = |statement: &str| {
        let message = failure(&in_callback(&format!("let n = 0;\n\n{statement}")));
        let (_, after) = message.split_once("failed at line ").unwrap();
        after.split('.').next().unwrap().to_owned()
    };
    for statement in ["loop { n += 1; }", "on_offers(offers, queue);"] {
        assert_eq!(place(statement), place("throw 1;"), "{statement}");
    }
}

#[test]
fn a_sort_keeps_ties_in_order_however_it_compares() {
    for comparison in ["a[0] - b[0]", "a[0] < b[0]", "a[0] <= b[0]"] {
        let body = format!(
            "let pairs = [[2, 1], [1, 2], [2, 3], [1, 4]]; pairs.sort(|a, b| {comparison}); throw pairs.map(|pair| pair[1]);"
        );
        assert_contains(&failure(&in_callback(&body)), "[2, 4, 1, 3]");
    }
}
