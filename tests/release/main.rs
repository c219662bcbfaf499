//! The two promises, held against what the releases wrote and said: their files open whole, and
//! programs that follow their docs keep working. Nothing in a release's folder may ever change.

mod files;
#[path = "../support/home.rs"]
mod home;
mod interface;

use std::{fs, io::Read, path::Path};

use home::Home;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/6d7b89f");

/// A home with the first release's files in it, and the second's under `e7291fa`.
fn home_with_files() -> Home {
    let home = Home::new();
    unpack(&Path::new(RELEASE).join("files"), &home.path(""));
    unpack(&Path::new(RELEASE).with_file_name("e7291fa"), &home.path("e7291fa"));
    home
}

fn unpack(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            unpack(&from, &to);
        } else if from.extension().is_some_and(|extension| extension == "gz") {
            let (packed, mut bytes) = (fs::File::open(from).unwrap(), Vec::new());
            flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
            fs::write(to.with_extension(""), bytes).unwrap();
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

/// What the release printed.
fn answer(name: &str) -> String {
    fs::read_to_string(format!("{RELEASE}/answers/{name}")).unwrap()
}

fn json_answer(name: &str) -> serde_json::Value {
    serde_json::from_str(&answer(&format!("{name}.json"))).unwrap()
}
