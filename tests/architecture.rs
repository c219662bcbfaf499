//! Holds the source to docs/architecture.md: its layers, no import circles, and a core that needs
//! no operating system.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Each may use only those before it.
const CORE: &str = "control prefetch game notation format endgame eval search proof book engine \
                    analysis play protocol api";
const HOSTED: &str = "system batch retrograde book_builder training arena gui cli";

/// A module's path, such as `["search", "root"]`.
type Module = Vec<String>;

/// Each module's code, without comments and unit tests.
struct Source(BTreeMap<Module, String>);

impl Source {
    fn read() -> Self {
        let mut source = Self(BTreeMap::new());
        source.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        source.0.retain(|path, _| !["lib", "main"].contains(&path[0].as_str()));
        assert!(source.0.len() > 100);
        source
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
            let path = if name == "mod" { parent.to_vec() } else { [parent, &[name]].concat() };
            if file.is_dir() {
                self.add_folder(&file, &path);
            } else if file.extension().is_some_and(|ending| ending == "rs") {
                let text = fs::read_to_string(&file).unwrap().replace('\r', "");
                let text = text.replace("pub(in crate::", "pub(");
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
                self.0.insert(path, lines.collect::<Vec<_>>().join("\n"));
            }
        }
    }

    /// The files that define what `module` names. Passing a name on with `pub use` is no use of it.
    fn imports(&self, module: &Module) -> BTreeSet<Module> {
        let statements = self.0[module].split(';').filter(|text| !is_re_export(text));
        let named = statements.flat_map(paths).filter_map(|path| self.resolve(module, &path));
        named.filter(|other| other != module).collect()
    }

    fn resolve(&self, from: &Module, path: &[String]) -> Option<Module> {
        let mut at = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => at = child,
                _ if index == 0 => return None,
                _ => return self.home_of(&at, name),
            }
        }
        self.0.contains_key(&at).then_some(at)
    }

    /// Where an item of `module` is defined, if the module only imports it.
    fn home_of(&self, module: &Module, item: &String) -> Option<Module> {
        let uses = self.0.get(module)?.split(';').filter_map(import);
        match uses.flat_map(paths).find(|path| path.last() == Some(item)) {
            Some(path) => self.resolve(module, &path),
            None => Some(module.clone()),
        }
    }
}

/// The `use` declaration that a statement ends in, unless it is inside a function.
fn import(statement: &str) -> Option<&str> {
    let starts = ["use ", "pub use ", "pub(crate) use ", "pub(super) use "];
    let mut lines =
        statement.match_indices('\n').map(|(at, _)| &statement[at + 1..]).chain([statement]);
    lines.find(|rest| starts.iter().any(|start| rest.starts_with(start)))
}

fn is_re_export(statement: &str) -> bool {
    import(statement).is_some_and(|declaration| declaration.starts_with("pub"))
}

/// Every path of two or more names in `code`, with braces multiplied out.
fn paths(code: &str) -> Vec<Module> {
    let spaced = ["::", "{", "}", ","]
        .iter()
        .fold(code.to_owned(), |code, mark| code.replace(mark, &format!(" {mark} ")));
    let is_gap = |c: char| !c.is_alphanumeric() && !"_:{},".contains(c);
    let (mut found, mut prefixes, mut path) = (Vec::new(), Vec::<Module>::new(), Module::new());
    let mut goes_on = false;
    for word in spaced.split(is_gap).filter(|word| !word.is_empty()).chain([","]) {
        if !goes_on && word != "::" {
            found.push(path.split_off(0));
        }
        match word {
            "::" | "," => {}
            "{" => prefixes.push(path.split_off(0)),
            "}" => drop(prefixes.pop()),
            name if goes_on => path.push(name.to_owned()),
            name => {
                path = [prefixes.last().cloned().unwrap_or_default(), vec![name.into()]].concat()
            }
        }
        goes_on = word == "::";
    }
    found.retain(|path| path.len() > 1);
    found
}

#[test]
fn paths_are_read_from_nested_imports() {
    let found = paths("use crate::{game::{Move, Side}, control::Control}; fn f() { show::run(x) }");
    let expected =
        ["crate::game::Move", "crate::game::Side", "crate::control::Control", "show::run"];
    assert_eq!(found.iter().map(|path| path.join("::")).collect::<Vec<_>>(), expected);
}

#[test]
fn each_part_uses_only_those_above_it() {
    let layers: Vec<&str> = CORE.split(' ').chain(HOSTED.split(' ')).collect();
    let rank = |module: &Module| {
        let rank = layers.iter().position(|&layer| layer == module[0]);
        rank.unwrap_or_else(|| panic!("{} is in no layer", module[0]))
    };
    let source = Source::read();
    let mut upward = Vec::new();
    for module in source.0.keys() {
        let later = source.imports(module).into_iter().filter(|other| rank(other) > rank(module));
        upward.extend(later.map(|other| format!("{} uses {}", module.join("/"), other.join("/"))));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let source = Source::read();
    let imports: BTreeMap<_, _> = source.0.keys().map(|m| (m, source.imports(m))).collect();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 400);
    let mut circles = Vec::new();
    for (&start, used) in &imports {
        let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(used));
        while let Some(module) = open.pop() {
            if imports[module].contains(start) {
                circles.push(format!("{} leads back to {}", module.join("/"), start.join("/")));
            }
            open.extend(imports[module].iter().filter(|&next| seen.insert(next)));
        }
    }
    circles.dedup();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_core_touches_no_file_process_or_system_clock() {
    for (module, code) in &Source::read().0 {
        if CORE.split(' ').any(|layer| layer == module[0]) {
            for path in paths(code).iter().map(|path| path.join("::")) {
                let banned = ["fs", "process", "env", "net", "time::Instant", "time::SystemTime"];
                let is_banned = banned.iter().any(|name| path.starts_with(&format!("std::{name}")));
                assert!(!is_banned, "{} uses {path}", module.join("/"));
            }
        }
    }
}
