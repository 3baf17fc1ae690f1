//! spark-defaults.conf, and spark-submit or spark-shell command lines.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::default_cluster::Demand;
use super::names::{HOST_LEFT_OUT, Names};
use super::{Account, Addition};
use crate::scenario::settings::{SPARK_CONF, Type};
use crate::scenario::{Node, Path, parse_spark_size};
use crate::units::text::{counted, free_name, join, json_number, listed, parse_number};
use crate::units::{ResourceKind, ResourceRequest, Scalar, Version, parse_megabytes};

const PROGRAMS: [&str; 5] = [
    "spark-submit",
    "spark-shell",
    "spark2-submit",
    "spark-sql",
    "pyspark",
];
const OPTIONS: [(&str, &str); 9] = [
    ("--master", "spark.master"),
    ("--name", "spark.app.name"),
    ("--deploy-mode", "spark.submit.deployMode"),
    ("--total-executor-cores", "spark.cores.max"),
    ("--executor-cores", "spark.executor.cores"),
    ("--executor-memory", "spark.executor.memory"),
    ("--num-executors", "spark.executor.instances"),
    ("--driver-memory", "spark.driver.memory"),
    ("--driver-cores", "spark.driver.cores"),
];
/// `dcos spark run` takes the arguments of spark-submit in this one.
const DCOS_OPTION: &str = "--submit-args";
const SWITCHES: [&str; 5] = ["--supervise", "--verbose", "-v", "--help", "--version"];
/// Sizes that a reviewer will want to see, though the model has no use for them.
const KEPT_UNUSED: [(&str, Type); 3] = [
    ("spark.driver.memory", Type::SparkSize),
    ("spark.driver.cores", Type::Text),
    ("spark.mesos.mesosExecutor.cores", Type::Text),
];

/// By key: the line and the value. As in Spark, the last of a key wins.
type Properties = BTreeMap<String, (usize, String)>;

/// What a spark-defaults.conf gives each command line that comes with it.
#[derive(Default)]
pub struct Defaults(Properties);

impl Defaults {
    pub fn read(&mut self, text: &str, names: &Names, account: &mut Account) -> Result<(), String> {
        let properties = of_conf(text)?;
        conf_of(&properties, names, account)?;
        self.0 = self.under(properties);
        Ok(())
    }

    fn under(&self, mut own: Properties) -> Properties {
        let mut unset = self.0.clone();
        unset.retain(|key, _| !own.keys().any(|other| other.eq_ignore_ascii_case(key)));
        own.append(&mut unset);
        own
    }
}

/// On an older Mesos library, Spark 2.3 and later would storm.
pub fn version_for(master: Option<Version>) -> &'static str {
    if master.is_some_and(|version| version < Version(1, 4, 2)) {
        "2.2"
    } else {
        "3.5"
    }
}

fn is_program(word: &str) -> bool {
    let name = word
        .trim_matches(['"', '\''])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    PROGRAMS.contains(&name.trim_end_matches(".cmd"))
}

pub fn is_command(line: &str) -> bool {
    !line.starts_with('#')
        && !is_property(line)
        && (line.split_whitespace().any(is_program) || line.contains(DCOS_OPTION))
}

pub fn is_property(line: &str) -> bool {
    line.get(..6)
        .is_some_and(|start| start.eq_ignore_ascii_case("spark."))
}

/// Joins lines that end in the shell's, PowerShell's or cmd's continuation mark. Each comes with its first line's number.
fn logical_lines(text: &str, marks: &[char]) -> Result<Vec<(usize, String)>, String> {
    let (mut lines, mut is_open): (Vec<(usize, String)>, _) = (Vec::new(), false);
    for (line, number) in text.trim_end().lines().map(str::trim).zip(1..) {
        if line.starts_with(['#', '!']) && !is_open {
            continue;
        }
        let content = line.strip_suffix(marks);
        match lines.last_mut().filter(|_| is_open) {
            Some((_, joined)) => *joined += content.unwrap_or(line),
            None => lines.push((number, content.unwrap_or(line).into())),
        }
        is_open = content.is_some();
    }
    if is_open {
        Err(format!(
            "line {}: It is cut short: this line promises another.",
            text.trim_end().lines().count()
        ))
    } else {
        Ok(lines)
    }
}

fn of_conf(text: &str) -> Result<Properties, String> {
    let lines = logical_lines(text, &['\\'])?;
    let properties = lines
        .iter()
        .filter(|(_, line)| is_property(line))
        .map(|(number, line)| {
            let (key, rest) = line.split_at(line.find([' ', '\t', '=', ':']).unwrap_or(line.len()));
            let value = rest.trim_start().strip_prefix(['=', ':']).unwrap_or(rest);
            (
                key.to_owned(),
                (
                    *number,
                    value
                        .split(" #")
                        .next()
                        .unwrap_or_default()
                        .trim()
                        .trim_matches(['"', '\''])
                        .to_owned(),
                ),
            )
        });
    Ok(properties.collect())
}

fn of_command(text: &str, account: &mut Account) -> Result<Properties, String> {
    // A chat tool makes a dash of two hyphens.
    let lines = logical_lines(&text.replace(['—', '–'], "--"), &['\\', '`', '^'])?;
    let mut commands = lines.iter().filter(|(_, line)| is_command(line));
    let (number, line) = commands.next().ok_or("It holds no Spark command.")?;
    if let Some((second, _)) = commands.next() {
        return Err(format!(
            "line {second}: This is a second Spark command. Import one at a time."
        ));
    }
    let arguments = line
        .split_inclusive(char::is_whitespace)
        .skip_while(|word| !is_program(word.trim()))
        .skip(1)
        .collect::<String>();
    let within = |(_, rest): (_, &str)| {
        shlex::split(rest.trim_start_matches('='))?
            .into_iter()
            .next()
    };
    let mut words = line
        .split_once(DCOS_OPTION)
        .map_or(Some(arguments), within)
        .and_then(|arguments| shlex::split(&arguments))
        .ok_or_else(|| {
            format!(
                "line {number}: A quote in the command is never closed, so it may be cut short."
            )
        })?
        .into_iter();
    let (mut properties, mut options, mut others) =
        (Properties::new(), Properties::new(), Vec::new());
    // What follows the application's own name is its own business.
    while let Some(word) = words.next().filter(|word| word.starts_with('-')) {
        let (option, attached) = word
            .split_once('=')
            .map_or((&*word, None), |(option, value)| {
                (option, Some(value.to_owned()))
            });
        let place = text
            .lines()
            .zip(1..)
            .skip(number - 1)
            .find(|(line, _)| line.contains(option))
            .map_or(*number, |(_, number)| number);
        if SWITCHES.contains(&option) {
            continue;
        }
        let mut value = attached
            .or_else(|| words.next())
            .filter(|value| !value.starts_with("--"))
            .ok_or_else(|| {
                format!("line {place}: `{option}` has no value, so the command may be cut short.")
            })?;
        // `8 GiB`, which no application is named.
        if words.as_slice().first().is_some_and(|unit| {
            unit.chars().all(char::is_alphabetic) && parse_megabytes(&format!("1{unit}")).is_ok()
        }) {
            value += &words.next().expect("just seen");
        }
        match (option, OPTIONS.iter().find(|(name, _)| *name == option)) {
            (_, Some((_, key))) => _ = options.insert((*key).into(), (place, value)),
            ("--conf" | "-c", _) => {
                let (key, value) = value
                    .split_once('=')
                    .ok_or_else(|| format!("line {place}: `{option}` needs KEY=VALUE."))?;
                let place = text
                    .lines()
                    .position(|line| line.contains(key))
                    .map_or(place, |index| index + 1);
                properties.insert(key.trim().into(), (place, value.trim().into()));
            }
            _ => others.push(format!("`{option}`")),
        }
    }
    others.push("the application with its arguments".into());
    account.skipped.push(format!(
        "{}.",
        listed(&others, 12).replacen(
            "the app",
            if others.len() == 1 {
                "The app"
            } else {
                "the app"
            },
            1
        )
    ));
    properties.extend(options);
    Ok(properties)
}

/// One spelling for each value, however it was typed.
fn canonical(of_type: Type, text: &str) -> Result<Value, String> {
    Ok(match (of_type, parse_number(text)) {
        (Type::SparkSize, _) => match parse_spark_size(text)?.floor() {
            size if size.is_multiple_of(1024) => format!("{}g", size / 1024),
            size => format!("{size}m"),
        }
        .into(),
        (Type::Flag, _) => ["true", "yes", "on"]
            .contains(&&*text.to_lowercase())
            .into(),
        (Type::Role | Type::SparkConstraints, _) => text.into(),
        (_, Some(number)) => json_number(number),
        (Type::Text, None) => return Err(format!("`{text}` is not a number.")),
        _ => text.to_lowercase().replace(' ', "").into(),
    })
}

fn with_stand_ins(constraints: &str, names: &Names, account: &mut Account) -> String {
    let replace = |clause: &str| match clause
        .split_once(':')
        .filter(|(_, values)| !values.is_empty())
    {
        Some((field, values)) => {
            let values: Option<Vec<_>> = values
                .split(',')
                .map(|value| names.in_constraint(field, value))
                .collect();
            Some(format!("{field}:{}", values?.join(",")))
        }
        None => Some(clause.to_owned()),
    };
    let clauses = Vec::from_iter(constraints.split(';').map(replace));
    account
        .skipped
        .extend(clauses.contains(&None).then(|| HOST_LEFT_OUT.into()));
    join(clauses.into_iter().flatten(), ";")
}

fn conf_of(
    properties: &Properties,
    names: &Names,
    account: &mut Account,
) -> Result<Map<String, Value>, String> {
    let (mut conf, mut others) = (Map::new(), Vec::new());
    for (key, (line, value)) in properties
        .iter()
        .filter(|(key, _)| !["spark.master", "spark.app.name"].contains(&&***key))
    {
        let setting = SPARK_CONF
            .settings()
            .find(|setting| setting.name.eq_ignore_ascii_case(key));
        let Some((name, of_type)) = setting
            .map(|setting| (setting.name, setting.of_type))
            .or_else(|| {
                KEPT_UNUSED
                    .into_iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(key))
            })
        else {
            others.push(format!("`{key}`"));
            continue;
        };
        let within = |why: String| format!("line {line}: {name}: {why}");
        if value.contains('$') {
            return Err(within(format!(
                "`{value}` is a shell variable. Put its value in its place."
            )));
        }
        let value = match name {
            "spark.mesos.executor.memoryOverhead" => {
                parse_megabytes(value).map_err(within)?.floor().to_string()
            }
            "spark.mesos.role" => names.role(value),
            "spark.mesos.constraints" => with_stand_ins(value, names, account),
            _ => value.clone(),
        };
        setting
            .and_then(|setting| setting.validate(&value))
            .map_or(Ok(()), |why| Err(within(why)))?;
        conf.insert(name.into(), canonical(of_type, &value).map_err(within)?);
    }
    conf.sort_keys();
    let kept = join(
        conf.iter()
            .map(|(key, value)| format!("{key} {}", super::fields::text_of(value))),
        ", ",
    );
    account.understood.push(format!(
        "{} Spark {}{}{kept}.",
        properties.len(),
        if properties.len() == 1 {
            "property"
        } else {
            "properties"
        },
        if kept.is_empty() { "" } else { ". Kept: " }
    ));
    account.skipped.extend((!others.is_empty()).then(|| {
        format!(
            "{} with no bearing on offers: {}.",
            counted(others.len() as u64, "key"),
            listed(&others, 12)
        )
    }));
    Ok(conf)
}

pub fn read(
    text: &str,
    is_command: bool,
    existing: &Node,
    names: &mut Names,
    defaults: &Defaults,
    account: &mut Account,
) -> Result<Addition, String> {
    let properties = defaults.under(if is_command {
        of_command(text, account)?
    } else {
        of_conf(text)?
    });
    let is_taken = |name: &str| {
        existing
            .get("frameworks")
            .is_some_and(|all| all.get(name).is_some())
    };
    let real_name = properties
        .get("spark.app.name")
        .map(|(_, name)| name)
        .filter(|name| !name.contains('$'));
    let name = free_name(
        &real_name.map_or("spark".into(), |real| names.of("framework", real, is_taken)),
        is_taken,
    );
    real_name.into_iter().for_each(|real| names.hide(real));
    if let Some((_, role)) = properties
        .get("spark.mesos.role")
        .filter(|(_, role)| names.gives_away(role))
    {
        // A role that the scenario has already must keep its name, or the job would lose its reservations.
        let scenario = existing.to_toml().to_string();
        if !scenario.contains(role) {
            names.of("role", role, |name| scenario.contains(name));
        }
    }
    account.understood.push(format!(
        "A Spark job, which becomes `{}`.",
        Path::new(&["frameworks", &name])
    ));
    let conf = conf_of(&properties, names, account)?;
    match properties.get("spark.master") {
        Some((_, master)) if master.to_lowercase().starts_with("mesos://") => account
            .understood
            .push("Its master is Mesos. The address is not kept.".into()),
        _ => account
            .assumed
            .push("It runs on this Mesos cluster, though it names no Mesos master.".into()),
    }
    if properties
        .get("spark.mesos.coarse")
        .is_some_and(|(_, value)| value.eq_ignore_ascii_case("false"))
    {
        account
            .assumed
            .push("Coarse-grained mode, since fine-grained mode is not modelled.".into());
    }
    let unset_means = [
        ("spark.cores.max", "it takes every core that it is offered"),
        (
            "spark.executor.cores",
            "each executor takes all it can of one offer",
        ),
        ("spark.executor.memory", "executors have 1g"),
    ];
    account.assumed.extend(
        unset_means
            .iter()
            .filter(|(key, _)| !conf.contains_key(*key))
            .map(|(key, effect)| format!("With no {key}, {effect}.")),
    );
    let version = version_for(
        existing
            .get("master")
            .and_then(|master| master.scalar_at("version")?.parse().ok()),
    );
    account.assumed.push(format!(
        "Spark {version}, with one job of 200 tasks of 20 s at time 0. Its driver's own resources are not modelled."
    ));
    let demand = demand_of(&conf)?;
    let entry = json!({ "kind": "spark", "version": version, "conf": Some(conf).filter(|conf| !conf.is_empty()), "work": { "job": { "tasks": 200, "duration": "20secs" } } });
    Ok(Addition {
        changes: vec![(Path::new(&["frameworks", &name]), entry)],
        demands: vec![demand],
    })
}

fn demand_of(conf: &Map<String, Value>) -> Result<Demand, String> {
    let number = |key| conf.get(key).and_then(Value::as_u64);
    let heap = parse_spark_size(
        conf.get("spark.executor.memory")
            .and_then(Value::as_str)
            .unwrap_or("1g"),
    )?;
    let (cores, mem) = (
        number("spark.executor.cores").unwrap_or(16),
        heap.times(2) + Scalar::whole(number("spark.mesos.executor.memoryOverhead").unwrap_or(0)),
    );
    let mut demand = Demand {
        need: ResourceRequest::cpus_and_mem(Scalar::whole(cores), mem),
        count: number("spark.cores.max").unwrap_or(1).div_ceil(cores),
        ..Demand::default()
    };
    demand.need.scalars.set(
        ResourceKind::GPUS,
        Scalar::whole(number("spark.mesos.gpus.max").unwrap_or(0).min(1)),
    );
    for (name, values) in conf
        .get("spark.mesos.constraints")
        .and_then(Value::as_str)
        .unwrap_or_default()
        .split(';')
        .filter_map(|clause| clause.split_once(':'))
    {
        demand.constrain(&[
            name.trim().into(),
            "IS".into(),
            values.split(',').next().unwrap_or_default().into(),
        ]);
    }
    Ok(demand)
}
