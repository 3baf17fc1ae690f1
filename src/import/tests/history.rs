//! A job history is replayed as it was, however its file was saved.

use super::{
    JOBS, SWF, assert_contains, ending, fixture, imported, refusal, scenario, simulate, text_of,
    told, try_import,
};
use crate::import::{Answers, Column, Imported, Options, Topic};

fn answered(text: &str, answers: &[(Topic, &str)]) -> Imported {
    let answers: Answers = answers
        .iter()
        .map(|(topic, answer)| (*topic, (*answer).into()))
        .collect();
    try_import(
        &Options {
            answers,
            ..Options::default()
        },
        &[text],
    )
    .unwrap()
}

#[test]
fn jobs_wait_as_arithmetic_says_and_their_real_waits_stand_beside() {
    // The first job fills the 4 CPUs for 100 s. The second comes at 10 s, and so waits for 90 s and
    // for the next allocation.
    let text = text_of(&[JOBS, &fixture("imports/cluster-state.json")]);
    assert_contains(&text, "0 100 4 1 1024 5\n10 50.5 2 0.5 2048 200\n");
    let run = simulate(&text, &[]);
    let jobs = run.recorder.jobs().jobs;
    assert_eq!((jobs[0].tasks, jobs[1].tasks), (4, 2));
    let length = (jobs[1].finished().unwrap() - jobs[1].started.unwrap()).secs_f64();
    assert!((50.5..52.0).contains(&length), "{length}");

    let scores = run.recorder.summary().scores;
    let waits = scores
        .job_entries()
        .next()
        .unwrap()
        .1
        .replayed_waits
        .unwrap();
    assert_eq!(
        (waits.jobs, waits.real.mean, waits.real.worst),
        (2, 102.5, 200.0)
    );
    assert!((90.0..94.0).contains(&waits.simulated.worst), "{waits:?}");
}

#[test]
fn every_way_of_saving_it_gives_the_same_scenario() {
    for messy in [
        "Jobs, week 12;;;;;;\n\nJOB;Submitted;Duration;Tasks;CPUs;MEM;Wait\n;;;;;;\nb;1.010;50,5;2;0,5;2.048;200\na;1000;100;4;1;1024;5\n;;;;;;\n",
        "sep=,\nSubmit time,Run time (s),Tasks,CPU,Memory (GB),Wait\n\"1,000\",100,4,1,1,5\n1010,50.5,2,0.5,2,200\nNA,150.5,6,,,\n",
        "submitted\tstarted\tfinished\ttasks\tcpus\tmem\n\
         2024-03-31T23:59:55Z\t2024-04-01 00:00:00\t2024-04-01T02:01:40+02:00\t4\t1\t1GiB\n\
         2024-04-01 00:00:05\t2024-04-01 00:03:25\t2024-04-01 00:04:15.5\t2\t500m\t2048 MB\n",
        "Submit|Elapsed|NTasks|NCPUS|ReqMem|Wait\n3/13/24 11:59:55 PM|00:01:40|4|4|4G|5s\n3/14/24 12:00:05 AM|00:50.5|2|1|4G|3m 20s\n",
        "submitted;duration_ms;tasks;cpus;mem;wait_s;\n05.03.2024 10:00;100000;4;1;1024;5;\n05.03.2024 10:00:10;50500;2;0,5;2048;200;\n",
        "Submit Date,Submit Time,duration,tasks,cpus,mem,wait\n2024-03-04,23:59:55,PT1M40S,4,1,1024,5\n2024-03-05,00:00:05,0 days 00:00:50.5,2,0.5,2048,200\n",
        "submitted,startedTime,finishedTime,elapsedTime,tasks,cpus,mem\n0,5,105,100000,4,1,1024\n10,210,260.5,50500,2,0.5,2048\n",
        "JobID|Submit|Elapsed|NTasks|NCPUS|ReqMem|Wait\n7|0|100|4|4|1Gc|5\n7.batch|5|100|1|4||0\n8|10|50.5|2|1|4Gn|200\n",
        "submitted,duration_s,tasks,cpus,mem,wait_s\n1700000000000,100,4,1,1024,5\n1700000010000,50.5,2,.5,2048,200\n",
    ] {
        assert_eq!(text_of(&[messy]), text_of(&[JOBS]), "{messy}");
    }
}

#[test]
fn what_is_ambiguous_gets_a_question_and_the_answer_settles_it() {
    let dates = "submitted,duration\n03/04/2024,60\n03/05/2024,60\n";
    for (text, question, topic, answer, line) in [
        (
            dates,
            "day or the month",
            Topic::DateOrder,
            "month-first",
            "\n86400 60 ",
        ),
        (
            dates,
            "--dates day-first",
            Topic::DateOrder,
            "day-first",
            "\n2592000 60 ",
        ),
        (
            "submitted;duration\n0;1.500\n",
            "`1.500`",
            Topic::DecimalMark,
            "comma",
            "\n0 1500 ",
        ),
        (
            "submitted,duration\n0,1:30\n",
            "minutes or with hours",
            Topic::Unit(Column::Duration),
            "h",
            "\n0 5400 ",
        ),
        (
            "submitted,duration,mem\n0,9,4\n",
            "--unit mem=UNIT",
            Topic::Unit(Column::Mem),
            "gb",
            "\n0 9 1 1 4096\n",
        ),
        (
            "submitted,duration_s\n45000.5,9\n45001,9\n",
            "spreadsheet",
            Topic::Unit(Column::Submitted),
            "days",
            "\n43200 9 ",
        ),
        (
            "submitted,Dauer (min)\n0,2\n",
            "--column duration=HEADER",
            Topic::Column(Column::Duration),
            "dauer (min)",
            "\n0 120 ",
        ),
    ] {
        assert_contains(&refusal(&[text]), question);
        assert_contains(&answered(text, &[(topic, answer)]).text, line);
    }
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    for (row, cause) in [
        (
            "\n\nc,soon,1,1,1,64,0",
            "line 6: `soon` in the column `submitted` is not a number or a date",
        ),
        (
            "c,1020,1,1",
            "line 4: This row has 4 cells, and the header has 7",
        ),
        ("c,1020,1,1,0,5,64,0", "line 4: This row has 8 cells"),
        (
            "c,1020,1,1.5,1,64,0",
            "line 4: `1.5` in the column `tasks` is not a whole number",
        ),
        ("c,1020,-5,1,1,64,0", "line 4: `-5`"),
        (
            "c,2024-02-30 10:00,1,1,1,64,0",
            "line 4: `2024-02-30 10:00`",
        ),
        (
            "c,2024-02-20 10:00,1,1,1,64,0",
            "line 4: This job comes more than ten years after the first",
        ),
    ] {
        assert_contains(&refusal(&[&format!("{JOBS}{row}")]), cause);
    }
    let unfinished = imported(&[&format!("{JOBS}c,1020,,1,1,64,")]);
    assert_contains(
        &told(&unfinished),
        "1 row with no length, as for a job that had not ended, at line 4",
    );
}

#[test]
fn a_team_is_a_role_and_a_framework() {
    let text = text_of(&["submitted,duration,team,gpus\n0,9,Data Science,1\n0,9,ads,\n"]);
    assert_contains(&text, r#"role = "Data_Science""#);
    let with_teams = |first, second| {
        text_of(&[&format!(
            "submitted,duration,team\n0,9,{first}\n5,9,{second}\n"
        )])
    };
    assert_eq!(with_teams("ADS", "ads"), with_teams("ads", "ads"));
    assert_eq!(
        ending(&text, &["duration=5"]),
        ["Data Science custom 1 1 0", "ads custom 1 1 0"]
    );
}

#[test]
fn a_parallel_job_waits_until_all_its_processors_are_free() {
    // Of 32 processors, the first job has 24 until 100 s. The second needs 16.
    let imported = imported(&[SWF]);
    assert_contains(&imported.text, "0 100 24 1 2 10\n30 60 16 1 1 0\n");
    assert_contains(
        &told(&imported),
        "1 row for a job that never ran, at line 4",
    );
    let started = simulate(&imported.text, &[]).recorder.jobs().jobs[1]
        .started
        .unwrap()
        .secs_f64();
    assert!((100.0..104.0).contains(&started), "{started}");
    assert_contains(&refusal(&[&format!("{SWF}4 50 0")]), "line 5");
}

#[test]
fn a_long_history_takes_a_short_line_for_each_job() {
    let mut text = String::from("submitted,duration,tasks,cpus,mem\n");
    for job in 0..100_000 {
        text += format!("{},{},2,1,2048\n", job * 6, 10 + job % 90).as_str();
    }
    let scenario_text = text_of(&[&text]);
    assert!(scenario_text.len() < text.len() + 1000);
    let built = scenario(&scenario_text, &[]);
    assert_eq!(
        built.frameworks[0].spec.work[0]
            .listed
            .as_ref()
            .unwrap()
            .len(),
        100_000
    );
}

#[test]
fn the_run_is_not_promised_to_outlast_a_job_that_queues() {
    // The run has 5,990 s and a tenth more, rounded up to 110 minutes, and one to spare. The
    // 4 CPUs hold one of the two tasks at a time, so the job would need 200 minutes.
    let jobs = "submitted,duration,tasks,cpus,mem\n0,5990,2,4,1024\n";
    let imported = imported(&[jobs, &fixture("imports/cluster-state.json")]);
    assert_contains(
        &told(&imported),
        "The run lasts 111 min, which is enough for each job that starts all its tasks on arrival. \
         A job whose tasks have to queue may still be waiting or running at the end.",
    );
    let run = simulate(&imported.text, &[]);
    assert!(run.recorder.jobs().jobs[0].finished().is_none());
}
