//! The folders depend on each other only as docs/architecture.md says.

use std::path::Path;

use crate::files_in;

fn check(path: &Path, folder: &str, allowed: &[&str]) {
    if path.file_stem().unwrap() == "tests" {
        return;
    } else if path.is_dir() {
        return files_in(path.to_str().unwrap())
            .iter()
            .for_each(|inner| check(inner, folder, allowed));
    }
    let source = std::fs::read_to_string(path).unwrap();
    for reference in source.split("crate::").skip(1) {
        let used = reference
            .split(|letter: char| !letter.is_alphanumeric())
            .next()
            .unwrap();
        assert!(
            allowed.contains(&used),
            "{} uses `{used}`, which does not come before `{folder}`",
            path.display()
        );
    }
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let table = include_str!("../../docs/architecture.md")
        .split("## Folders")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let order = Vec::from_iter(
        table
            .lines()
            .filter_map(|line| line.strip_prefix("| `")?.split('`').next()),
    );
    for path in files_in("src")
        .into_iter()
        .filter(|path| path.is_dir() && !path.ends_with("bin"))
    {
        let folder = path.file_name().unwrap().to_str().unwrap();
        let position = order
            .iter()
            .position(|listed| *listed == folder)
            .unwrap_or_else(|| panic!("{folder} is not in the table"));
        check(&path, folder, &order[..=position]);
    }
}

/// `cargo install --git` looks in every folder that is not hidden, and refuses to choose between packages.
#[test]
fn the_repository_shows_one_package() {
    let folders = ["benches", "src", "static", "tests"]
        .into_iter()
        .flat_map(crate::files_in);
    let visible = folders.filter(|folder| {
        !folder
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with('.')
    });
    assert_eq!(
        Vec::from_iter(visible.filter(|folder| folder.join("Cargo.toml").exists())),
        [] as [std::path::PathBuf; 0]
    );
}
